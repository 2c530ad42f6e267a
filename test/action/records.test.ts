import { expect, test } from 'vitest';
import { pin } from '../../src/tasks/pin.ts';
import { StandIn } from '../github/stand-in.ts';
import { serveGit } from '../install/arrivals.ts';
import { company, hooks, inFolder, pluginFiles, vendor } from '../install/plugins.ts';
import { LOCK } from '../install/team.ts';
import { commit, readTree, scratch, writeFiles } from '../support/repo.ts';
import { pullRequest, runAction } from './runner.ts';

const PINNED = { 'skillquay.yml': 'policy: { pinned: true, deny: [hooks] }\n' };
const TOKEN = 'reads-the-plugins';

/** A pull request that moves `alpha` to a commit with these files, and records it. */
async function move(files, { config = PINNED, forge, from, password, isElsewhere } = {}) {
  const source = vendor();
  const next = commit(source.root, inFolder('alpha', files));
  const server = await serveGit({ 'acme/plugins': source.root }, { password });
  const other = await serveGit({ 'acme/plugins': source.root });
  const filesAt = async (sha, { url }, change) => {
    const team = company([source.entry('alpha', { sha })], config);
    await pin({ directory: team.root });
    if (change) team.forge(change);
    const served = (text) => text.replaceAll(source.url, `${url}/acme/plugins.git`);
    return Object.fromEntries(Object.entries(readTree(team.root)).map(([file, text]) => [file, served(text)]));
  };
  const [base, change] = [await filesAt(source.head, server), await filesAt(next, isElsewhere ? other : server, forge)];
  const run = async (env = {}, more = {}) => {
    const request = pullRequest({ base, change: { ...change, ...more }, from });
    return runAction(await StandIn.start(), {
      ...request,
      env: { ...request.env, GITHUB_SERVER_URL: server.url, ...env },
    });
  };
  return { server, other, run };
}

const harmless = pluginFiles('alpha', '1.0.1', 'two');

test('a true record gets the review of its files, and a change of words needs none', async () => {
  const { status, outputs, summary } = await (await move(harmless)).run();
  expect([status, outputs['needs-review']]).toEqual([0, 'false']);
  expect(summary).toMatch(/was fetched at[\s\S]*alpha-notes/);
});

test('a forged record fails, and the review shows the hook that it left out', async () => {
  const forge = (record) => Object.assign(record, { capabilities: {}, findings: [] });
  const { status, outputs, summary, annotations } = await (await move(hooks(), { forge })).run();
  expect([status, outputs['needs-review']]).toEqual([1, 'true']);
  expect(annotations.join('\n')).toMatch(/does not have the capabilities[\s\S]*The policy denies hooks/);
  expect(summary).toMatch(/New hook in `alpha\/hooks\/hooks\.json/);
});

test('a record whose findings alone were removed fails by what is found', async () => {
  const config = { 'skillquay.yml': 'policy: { forbid: [{ pattern: Edition two }] }\n' };
  const { status, log } = await (await move(harmless, { config, forge: (record) => record.findings.splice(0) })).run();
  expect([status, log]).toEqual([1, expect.stringContaining('The policy forbids "Edition two"')]);
});

test('a moved entry with no record is reviewed, and fails nothing', async () => {
  const { run } = await move(hooks(), { config: { 'skillquay.yml': 'policy: { deny: [hooks] }\n' } });
  const { status, outputs, summary } = await run({}, { [LOCK]: null });
  expect([status, outputs['needs-review'], summary]).toEqual([0, 'true', expect.stringContaining('New hook')]);
});

test.each([
  [PINNED, 1],
  [{}, 0],
])('another server is never asked, which needs review, and fails under policy.pinned (%#)', async (config, code) => {
  const { other, run } = await move(harmless, { config, isElsewhere: true });
  const { status, outputs, summary, log } = await run();
  expect([status, outputs['needs-review'], other.fetches]).toEqual([code, 'true', []]);
  expect(summary).toContain('It was not fetched');
  expect(/pin --check" on this branch/.test(log)).toBe(code === 1);
});

test('a private source is read with the token, but never for a fork', async () => {
  const own = await move(harmless, { password: TOKEN });
  expect((await own.run({ GH_TOKEN: TOKEN })).status).toBe(0);

  const { server, run } = await move(harmless, { password: TOKEN, from: 'stranger/fork' });
  const HOME = scratch();
  writeFiles(HOME, {
    '.netrc': `machine 127.0.0.1 login kim password ${TOKEN}\n`,
    config: `[url "${server.url.replace('//', `//kim:${TOKEN}@`)}"]\n  insteadOf = ${server.url}\n`,
  });
  const header = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'http.extraheader',
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`kim:${TOKEN}`)}`,
  };
  const { status, log } = await run({ GH_TOKEN: TOKEN, HOME, GIT_CONFIG_GLOBAL: `${HOME}/config`, ...header });
  expect([status, server.passwords, log]).toEqual([1, [], expect.stringContaining('was not verified')]);
});

test('a record that lost its gaps or parts needs review', async () => {
  const forge = (record) => Object.assign(record, { components: [] });
  const { status, outputs, summary } = await (await move(harmless, { forge })).run();
  expect([status, outputs['needs-review']]).toEqual([0, 'true']);
  expect(summary).toContain('differs from what was fetched in its components');
});
