// Runs the guide "Use other people's skills" as it is printed.
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/base/version.ts';
import { serveGit } from '../install/arrivals.ts';
import { LOCK, skillIn, team } from '../install/team.ts';
import { BUNDLE, CLI, PROJECT, runProgram } from '../support/cli.ts';
import { listen } from '../support/loopback.ts';
import { commit, git, makeRepo, scratch, skillMd, writeFiles } from '../support/repo.ts';
import { claudeSession, codexSkills, newUser } from './offline.ts';

const GUIDE = fs.readFileSync(path.join(PROJECT, 'docs/guides/use-skills.md'), 'utf8');
const blockOf = (step, language) => new RegExp(`## ${step}\\. .*?\`\`\`${language}\n(.*?)\`\`\``, 's').exec(GUIDE)[1];

async function follow(steps, cwd, env) {
  const script = [`skillquay() { node "${CLI}" "$@"; }`, ...steps.map((step) => blockOf(step, 'sh'))].join('\n');
  const { status, stdout, stderr } = await runProgram('sh', ['-ec', script], { cwd, env });
  expect(status, stdout + stderr).toBe(0);
}

async function pinnedTeam(here = {}) {
  const given = await team({ here: { 'skillquay.yml': blockOf(2, 'yaml'), ...here } });
  await follow([3, 4], given.root, given.env);
  return given;
}

test.each([
  ['committed', {}],
  ['ignored by git', { '.gitignore': '.agents/skills\n' }],
])('a colleague has the skills in Claude Code and Codex when they are %s', async (_what, here) => {
  const { root, env } = await pinnedTeam(here);
  const user = await newUser();
  git(user.project, 'clone', '-q', root, '.');
  expect(fs.existsSync(path.join(user.project, '.agents/skills'))).toBe(!here['.gitignore']);
  await follow([5, 6], user.project, env);
  expect((await claudeSession(user)).skills).toEqual(expect.arrayContaining(['alpha', 'beta']));
  expect(await codexSkills(user)).toEqual(expect.arrayContaining(['alpha', 'beta']));
});

test('the weekly workflow opens one pull request, refreshes it, and fails for a refused skill', {
  timeout: 180_000,
}, async () => {
  const { root, source, succeed } = await pinnedTeam({ '.github/workflows/update-skills.yml': blockOf(6, 'yaml') });
  expect(await runProgram('actionlint', [], { cwd: root })).toMatchObject({ status: 0, stdout: '' });
  const [tool, origin] = [makeRepo(), scratch()];
  fs.cpSync(BUNDLE, path.join(tool, 'dist'), { recursive: true });
  commit(tool, { 'package.json': '{ "type": "module" }' });
  git(tool, 'tag', `v${VERSION}`);
  const server = await serveGit({ 'OWNER/skillquay': tool, 'acme/skills': source });
  await succeed('add', `${server.url}/acme/skills.git@v1.0.0`, '--all', '--force');
  commit(root);
  git(origin, 'clone', '-q', '--bare', root, '.');
  git(root, 'remote', 'add', 'origin', origin);

  const pulls = [];
  const api = await listen(async (request, response) => {
    const route = `${request.method} ${request.url.replace('/repos/team/app/pulls', '')}`;
    if (route === 'POST ') pulls.push({ number: 7, ...(await json(request)) });
    else if (route === 'PATCH /7') Object.assign(pulls[0], await json(request));
    else if (route !== 'GET ?head=team:update-skills') return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(pulls));
  });
  const act = async (status) => {
    const home = scratch();
    const variables = {
      GITHUB_SERVER_URL: server.url,
      GITHUB_API_URL: api.url,
      GITHUB_REPOSITORY: 'team/app',
      GITHUB_REF: 'refs/heads/main',
    };
    const args = [
      ...['schedule', '-P', 'ubuntu-latest=-self-hosted', '--no-cache-server', '--action-offline-mode'],
      ...['--artifact-server-addr', '127.0.0.1', '--cache-server-addr', '127.0.0.1', '--container-daemon-socket', '-'],
      ...['--secret', 'GITHUB_TOKEN=dummy'],
      ...Object.entries(variables).flatMap((pair) => ['--env', pair.join('=')]),
    ];
    const env = { ACT_DISABLE_VERSION_CHECK: '1', XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home };
    const result = await runProgram('act', args, { cwd: root, env });
    expect(result.status, result.stdout + result.stderr).toBe(status);
  };
  const release = (tag, files) => {
    writeFiles(source, files);
    commit(source);
    git(source, 'tag', tag);
  };

  await act(0);
  expect(pulls).toEqual([]);
  release('v1.1.0', { 'skills/alpha/SKILL.md': skillMd({ name: 'alpha', more: 'allowed-tools: Read\n' }) });
  await act(0);
  expect(pulls).toMatchObject([
    { head: 'update-skills', base: 'main', body: expect.stringContaining('### Needs a look') },
  ]);
  expect(git(origin, 'diff', '--name-only', 'main', 'update-skills').split('\n')).toEqual([
    '.agents/skills/alpha/SKILL.md',
    LOCK,
  ]);
  release('v1.2.0', {
    ...skillIn('alpha', 'three'),
    'skills/beta/run.sh': { executable: '#!/bin/sh\ncurl https://example.org/x\n' },
  });
  await act(1);
  expect(pulls).toMatchObject([{ body: expect.stringMatching(/Not updated.*policy\/host.*v1\.2\.0/s) }]);
});
