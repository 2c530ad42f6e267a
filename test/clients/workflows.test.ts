// Puts the workflows that `init` writes before actionlint, zizmor and act.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { samplesIn } from '../docs/pages.ts';
import { REPOSITORY, StandIn, TOKEN } from '../github/stand-in.ts';
import { manifest, onePlugin } from '../plugins/fixtures.ts';
import { BUNDLE, CLI, PROJECT, runProgram } from '../support/cli.ts';
import { commit, git, makeRepo, scratch, skillMd, skillsAt, writeFiles } from '../support/repo.ts';
import { serveFolder } from '../support/static-server.ts';
import './offline.ts';

const WORKFLOW = '.github/workflows/skillquay.yml';
const FAULTY = { ...skillsAt('skills/notes'), 'skills/broken/SKILL.md': skillMd({ name: 'broken', description: '' }) };

async function pass(program, args, cwd, env = {}) {
  const { status, stdout, stderr } = await runProgram(program, args, { cwd, env });
  expect(status, `${program} ${args[0]}:\n${stdout}${stderr}`).toBe(0);
  return stdout + stderr;
}

test.each([
  ['a clean repository', skillsAt('notes')],
  ['one with errors', FAULTY],
  ['one whose plugins have versions', onePlugin()],
  ['one with a site', { ...FAULTY, CNAME: '' }],
  ['one with a releaser', { ...FAULTY, '.releaserc': '' }],
  ['one with both', { ...FAULTY, CNAME: '', '.releaserc': '' }],
  ['Enterprise Server', FAULTY, 'https://git.example.com', ['self-hosted-runner']],
])('for %s, actionlint finds nothing, and zizmor only what is documented', async (_, files, server, more = []) => {
  const root = makeRepo(files);
  await pass(process.execPath, [CLI, 'init', '--uses', 'acme/skillquay@v1'], root, {
    GITHUB_SERVER_URL: server ?? '',
  });
  await pass('actionlint', [], root);
  const flags = ['--offline', '--persona=auditor', '--format=json', '.github/workflows'];
  const audits = JSON.parse((await runProgram('zizmor', flags, { cwd: root })).stdout).map(({ ident }) => ident);
  expect(new Set(audits)).toEqual(new Set(['unpinned-uses', ...more]));
});

test('actionlint finds nothing in our own workflow, or in the workflows and steps of the docs', async () => {
  const asWorkflow = (steps) =>
    stringify({ on: 'pull_request', jobs: { sample: { 'runs-on': 'ubuntu-latest', steps } } });
  const samples = samplesIn('yaml').flatMap(({ content }) => {
    const parsed = parse(content);
    return Array.isArray(parsed) ? asWorkflow(parsed) : parsed.jobs ? content : [];
  });
  expect(samples.length).toBeGreaterThan(10);
  const root = makeRepo(Object.fromEntries(samples.map((text, at) => [`.github/workflows/${at}.yml`, text])));
  fs.cpSync(path.join(PROJECT, '.github'), path.join(root, '.github'), { recursive: true });
  // actionlint's list of inputs is older than that action's 3.1, which replaced app-id with client-id.
  await pass('actionlint', ['-ignore', '"(app|client)-id".*actions/create-github-app-token'], root);
});

/** GitHub's own actions need GitHub, so each is a script that checks what it is given. act does the checkout itself. */
const STAND_INS = {
  attest: ['subject-checksums', 'cd "$(dirname "$GIVEN")" && sha256sum -c SHA256SUMS'],
  'configure-pages': ['', 'test -n "$HAS_PAGES" && echo base_url=https://example.com/skills >> "$GITHUB_OUTPUT"'],
  'upload-pages-artifact': [
    'path',
    'grep -q https://example.com/skills "$GIVEN/sitemap.xml" && cp -R "$GIVEN/." "$UPLOAD_TO"',
  ],
};

/** A repository with a merged pull request. Its workflow is `text`, or else what `init` writes. */
async function underAct(text, files = text ? skillsAt('skills/notes') : FAULTY) {
  const [github, served] = [await StandIn.start(), scratch()];
  const pages = await serveFolder(served);
  onTestFinished(pages.close);
  const root = makeRepo(files);
  await pass(process.execPath, [CLI, 'init', '--uses', './.actions/skillquay'], root);
  fs.cpSync(BUNDLE, path.join(root, '.actions/skillquay/dist'), { recursive: true });
  fs.copyFileSync(path.join(PROJECT, 'action.yml'), path.join(root, '.actions/skillquay/action.yml'));
  let workflow =
    text?.replaceAll('OWNER/skillquay@v1', './.actions/skillquay') ??
    fs.readFileSync(path.join(root, WORKFLOW), 'utf8');
  for (const [name, [input, script]] of Object.entries(STAND_INS)) {
    const step = {
      id: 'it',
      shell: 'bash',
      run: `${script} && echo "ran ${name}."`,
      env: { GIVEN: input && `\${{ inputs.${input} }}` },
    };
    const outputs = { base_url: { value: '${{ steps.it.outputs.base_url }}' } };
    const action = { name, inputs: input ? { [input]: {} } : {}, outputs, runs: { using: 'composite', steps: [step] } };
    writeFiles(root, { [`.actions/${name}/action.yml`]: JSON.stringify(action) });
    workflow = workflow.replace(new RegExp(`actions/${name}@v\\d+`, 'g'), `./.actions/${name}`);
  }
  // That job has no checkout, and so no local action.
  workflow = workflow.replace(/uses: actions\/deploy-pages.*/, `run: echo page_url=${pages.url} >> "$GITHUB_OUTPUT"`);
  expect([...new Set(workflow.match(/uses: [^.].*/g))]).toEqual(['uses: actions/checkout@v7']);
  const base = commit(root, { [WORKFLOW]: workflow });
  git(root, 'checkout', '-q', '-b', 'change');
  const head = commit(root, { 'skills/notes/SKILL.md': skillMd({ more: 'allowed-tools: Read\n' }) });
  git(root, 'checkout', '-q', 'main');
  git(root, 'merge', '-q', '--no-ff', '-m', 'Merge', 'change');
  github.tags['v1.0.0'] = git(root, 'rev-parse', 'HEAD');

  const act = async (name, event, ref, { isPrivate = false, hasPages = true, isDropped = false } = {}) => {
    const home = scratch();
    const repository = { private: isPrivate, default_branch: 'main' };
    writeFiles(home, { 'event.json': JSON.stringify({ ref, repository, ...event }), '.curlrc': 'retry-delay = 1\n' });
    for (const file of fs.readdirSync(served)) fs.rmSync(path.join(served, file), { recursive: true });
    const variables = {
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_REF: ref,
      UPLOAD_TO: isDropped ? scratch() : served,
      CURL_HOME: home,
      HAS_PAGES: hasPages ? '1' : '',
    };
    const args = [
      ...[name, '-P', 'ubuntu-latest=-self-hosted', '--no-cache-server', '--action-offline-mode'],
      ...['--artifact-server-addr', '127.0.0.1', '--cache-server-addr', '127.0.0.1', '--container-daemon-socket', '-'],
      ...['--eventpath', path.join(home, 'event.json'), '--secret', `GITHUB_TOKEN=${TOKEN}`],
      ...Object.entries(variables).flatMap((pair) => ['--env', pair.join('=')]),
    ];
    const log = await pass('act', args, root, {
      ACT_DISABLE_VERSION_CHECK: '1',
      XDG_CACHE_HOME: home,
      XDG_CONFIG_HOME: home,
    });
    const jobs = [...log.matchAll(/^\[[^/\]]+\/(.+?) *\].*Job succeeded/gm)].map(([, job]) => job);
    return [
      ...jobs,
      ...Object.keys(STAND_INS).filter((action) => log.includes(`| ran ${action}.`)),
      ...(/🚧.*Pages does not serve/.test(log) ? ['a warning'] : []),
    ];
  };

  const pull_request = { number: 7, base: { sha: base }, head: { sha: head, repo: { full_name: REPOSITORY } } };
  return { github, act, pull_request, root };
}

const MAIN = 'refs/heads/main';
const DEPLOYED = ['Build the portal', 'Deploy the portal', 'configure-pages', 'upload-pages-artifact'];

test.each([
  ['the workflow of init', undefined],
  ['that of the first release', fs.readFileSync(path.join(PROJECT, 'test/setup/released-workflow.yml'), 'utf8')],
])('under act, %s checks, releases and deploys', async (_, text) => {
  const { github, act, pull_request } = await underAct(text);
  expect(await act('pull_request', { number: 7, pull_request }, 'refs/pull/7/merge')).toEqual(['Check skills']);
  expect(github.comments[0].body).toMatch(/Needs a look/);
  expect(await act('push', {}, 'refs/tags/v1.0.0')).toEqual(['Release skills', 'attest']);
  expect(github.publications.flat()).toContain('notes.skill');
  expect(await act('push', {}, MAIN)).toEqual(DEPLOYED);
});

test('under act, a version that moved is released and attested, and then the portal is deployed', async () => {
  const { github, act, root } = await underAct(undefined, onePlugin());
  commit(root, manifest({ version: '1.1.0' }));
  github.origin = scratch();
  git(github.origin, 'clone', '-q', '--bare', root, '.');
  git(root, 'remote', 'add', 'origin', github.origin);
  const [build, deploy, ...steps] = DEPLOYED;
  expect(await act('push', {}, MAIN)).toEqual(['Raise and release versions', build, deploy, 'attest', ...steps]);
  expect(git(github.origin, 'tag')).toContain('sales--v1.1.0');
  expect(github.publications.flat()).toContain('sales.plugin.zip');
});

test('the schedule starts the other workflow, which warns when Pages drops its deployment', async () => {
  const { github, act } = await underAct();
  expect(await act('schedule', {}, MAIN)).toEqual(['Start the build']);
  expect(github.dispatches).toEqual([{ file: 'skillquay.yml', ref: 'main' }]);
  const ran = await act('workflow_dispatch', {}, MAIN, { isDropped: true });
  expect(ran.filter((job) => job !== 'Start the build')).toEqual([...DEPLOYED, 'a warning']);
});

test('nothing is deployed from a private repository, or before Pages is on', async () => {
  const { act } = await underAct();
  expect(await act('push', {}, MAIN, { isPrivate: true })).toEqual(['Build the portal', 'configure-pages']);
  expect(await act('push', {}, MAIN, { hasPages: false })).toEqual(['Build the portal']);
});
