import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildRelease } from '../core/outcomes.ts';
import { checkJson, PROJECT } from '../support/cli.ts';
import { commit, git, makeRepo, scratch, skillMd, writeFiles } from '../support/repo.ts';
import { lockOf, run as runIn, servePaths, snapshot, succeed as succeedIn, zipOf } from './arrivals.ts';
import { LOCK, MIT, skillIn, team, text } from './team.ts';

async function pinned(options, ...flags) {
  const it = await team(options);
  await it.succeed('add', 'acme/skills@v1.0.0', '--all', ...flags);
  return it;
}

const rewriteLock = (root, change) =>
  writeFiles(root, { [LOCK]: JSON.stringify({ formatVersion: 1, skills: lockOf(root).map(change) }, null, 2) });
const lockFindings = async (root) => (await checkJson(root)).findings.filter(({ rule }) => rule.startsWith('lock/'));
const says = (status, said) => ({ status, stderr: expect.stringMatching(said) });

describe('install', () => {
  it('restores skills that are locked at several commits, from one fetch, into a folder that git ignores', async () => {
    const { root, source, server, run, succeed, write } = await team({ here: { '.gitignore': '.claude/skills\n' } });
    await succeed('add', 'acme/skills', '--all', '--dir', '.claude/skills');
    commit(source, skillIn('beta', 'two'));
    await succeed('update');
    commit(source, { ...skillIn('alpha', 'three'), ...skillIn('beta', 'three') });
    const before = snapshot(root);
    write({ '.claude': null });
    expect(await run('install', '--check')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/missing +alpha/),
    });
    expect(await run('check')).toMatchObject(says(2, 'skillquay install'));
    server.fetches.length = 0;
    expect(await succeed('install')).toMatch(/Installed alpha in .claude\/skills\/alpha\n.*beta\n2 skills match/);
    expect(snapshot(root)).toEqual(before);
    await succeed('install');
    await succeed('install', '--check');
    expect(server.fetches).toEqual(['acme/skills']);
    expect(await run('add', 'acme/skills', '--skill', 'alpha')).toMatchObject(
      says(1, '.claude/skills/alpha already exists'),
    );
  });

  it('replaces an ignored skill after a pull moved its entry, unless it was edited', async () => {
    const { root, source, env, succeed } = await pinned({ here: { '.gitignore': 'skills\n' } });
    commit(root);
    const clone = scratch();
    git(clone, 'clone', '-q', root, '.');
    await succeedIn(clone, ['install'], env);
    commit(source, { ...skillIn('alpha', 'two'), ...skillIn('beta', 'two') });
    git(source, 'tag', 'v2.0.0');
    await succeed('update', '--latest');
    commit(root);
    git(clone, 'pull', '-q');
    writeFiles(clone, { 'skills/beta/run.sh': 'Mine\n' });
    expect((await runIn(clone, ['install', '--check'], env)).stdout).toMatch(/behind +alpha.*install\nedited +beta/);
    expect(await runIn(clone, ['install'], env)).toMatchObject(says(1, 'skills/beta has local edits'));
    expect([text(clone, 'skills/alpha/run.sh'), text(clone, 'skills/beta/run.sh')]).toEqual([
      '#!/bin/sh\necho two\n',
      'Mine\n',
    ]);
  });

  it('says that a submodule in a skill is left out', async () => {
    const modules = ['skills/alpha/lib', 'vendor'].map((at) => `[submodule "${at}"]\r\n\tpath = ${at}\r\n`);
    const { source, head, run } = await team({ there: { '.gitmodules': modules.join('') } });
    git(source, 'update-index', '--add', '--cacheinfo', `160000,${head},skills/alpha/lib`);
    git(source, 'commit', '-qm', 'Add a submodule');
    const { stdout, stderr } = await run('add', 'acme/skills', '--all');
    expect((stdout + stderr).match(/This skill is incomplete.*/g)).toEqual([
      expect.stringContaining('its folder lib is a git submodule'),
    ]);
  });

  it('keeps local edits unless forced, and your own files always', async () => {
    const { root, run, succeed, write } = await pinned();
    write({ 'skills/alpha/.env': 'A=1' });
    const before = snapshot(root);
    write({ 'skills/alpha/run.sh': 'Mine\n', 'skills/beta': null });
    expect(await run('install')).toMatchObject(says(1, 'skills/alpha has local edits'));
    expect([text(root, 'skills/alpha/run.sh'), text(root, 'skills/beta/run.sh')]).toEqual([
      'Mine\n',
      '#!/bin/sh\necho one\n',
    ]);
    await succeed('install', 'alpha', '--force');
    expect(snapshot(root)).toEqual(before);
  });

  it('takes the locked commit after a tag moved, and refuses with both digests once that commit is gone', async () => {
    const { root, source, run, succeed, write } = await pinned();
    const before = snapshot(root);
    git(source, 'branch', 'kept');
    writeFiles(source, skillIn('alpha', 'two'));
    git(source, 'commit', '-q', '--amend', '-am', 'Rewritten');
    git(source, 'tag', '-f', 'v1.0.0');
    write({ skills: null });
    await succeed('install');
    expect(snapshot(root)).toEqual(before);

    git(source, 'branch', '-D', 'kept');
    git(source, 'reflog', 'expire', '--expire=now', '--all');
    git(source, 'gc', '-q', '--prune=now');
    write({ skills: null });
    const { digest } = lockOf(root)[0];
    const result = await run('install');
    expect(result).toMatchObject(
      says(1, `v1.0.0 has moved .* locked digest is ${digest}, and the source's is sha256:`),
    );
    expect(fs.readdirSync(path.join(root, 'skills'))).toEqual(['beta']);
    expect(snapshot(root)[LOCK]).toBe(before[LOCK]);
    expect(await succeed('update', 'alpha', '--force')).toContain('has moved v1.0.0 to another commit');
    expect(result.stderr).toContain(lockOf(root)[0].digest);
  });

  it('restores an archive with its fixes, and refuses one that changed', async () => {
    const archive = (body) => zipOf([['SKILL.md', skillMd({ description: 'Takes notes. Use when: asked', body })]]);
    const paths = { '/notes.zip': archive('\nOne.\n') };
    const [root, { url }] = [makeRepo(), await servePaths(paths)];
    await succeedIn(root, ['add', `${url}/notes.zip`, '--fix']);
    const before = snapshot(root);
    writeFiles(root, { skills: null });
    await succeedIn(root, ['install']);
    expect(snapshot(root)).toEqual(before);
    writeFiles(root, { skills: null });
    paths['/notes.zip'] = archive('\nTwo.\n');
    expect(await runIn(root, ['install'])).toMatchObject(
      says(1, `${lockOf(root)[0].digest}, and the source's is sha256:`),
    );
    expect(Object.keys(snapshot(root))).toEqual([LOCK]);
  });

  it('goes on when one source is down, and leaves the skills of that source as they are', async () => {
    const { root, run, succeed, write, server } = await pinned();
    const other = await team({ there: skillIn('gamma') });
    await succeed('add', `${other.server.url}/acme/skills.git`, '--skill', 'gamma');
    server.isDown = true;
    write({ 'skills/alpha/run.sh': 'Mine\n', 'skills/gamma': null });
    expect(await run('install', '--force')).toMatchObject({
      ...says(2, 'alpha was not installed: Could not fetch'),
      stdout: expect.stringContaining('Installed gamma'),
    });
    expect(text(root, 'skills/alpha/run.sh')).toBe('Mine\n');
    const before = snapshot(root);
    expect(await run('list', '--outdated')).toMatchObject({
      ...says(2, 'alpha was not compared'),
      stdout: expect.not.stringContaining('No skill has'),
    });
    expect((await run('update', '--latest')).status).toBe(2);
    expect(snapshot(root)).toEqual(before);
  });

  it.each([
    ['.git/hooks/alpha', {}],
    ['linked/alpha', { linked: { symlink: 'docs' }, 'docs/a.md': 'A' }],
    ['src', { 'src/main.c': 'int x;' }],
  ])('neither writes nor removes %s for an entry', async (place, files) => {
    const { root, run, write } = await pinned();
    rewriteLock(root, (entry) => (entry.name === 'alpha' ? { ...entry, path: place } : entry));
    write({ ...files, 'skills/alpha': null });
    const before = snapshot(root);
    for (const args of [['install'], ['remove', 'alpha']])
      expect(await run(...args, '--force')).toMatchObject(says(1, 'cannot be the folder of alpha'));
    expect(snapshot(root)).toEqual(before);
  });

  it('keeps a skill that was written, and skips an entry that was removed, while it fetched', async () => {
    const { root, run, write, server } = await pinned();
    write({ skills: null });
    const lock = JSON.stringify({ formatVersion: 1, skills: lockOf(root).slice(0, 1) });
    server.onRequest = () => write({ 'skills/alpha/SKILL.md': 'Mine\n', [LOCK]: lock });
    expect(await run('install')).toMatchObject(says(2, /alpha has local edits.*beta .* changed meanwhile/s));
    expect(snapshot(path.join(root, 'skills'))).toEqual({ alpha: '/', 'alpha/SKILL.md': '- Mine\n' });
  });

  it('names an entry that a merge left twice, and remove clears both', async () => {
    const { root, run, succeed, write } = await pinned();
    const [alpha, beta] = lockOf(root);
    write({ [LOCK]: JSON.stringify({ formatVersion: 1, skills: [alpha, alpha, beta] }), 'skills/alpha': null });
    for (const args of [['install'], ['install', '--check'], ['list']])
      expect(await run(...args)).toMatchObject(says(2, 'has alpha more than once'));
    expect((await succeed('remove', 'alpha')).match(/Removed/g)).toHaveLength(1);
    expect(lockOf(root)).toEqual([beta]);
  });

  it('leads from a source, as npm would take it, to add', async () => {
    expect(await runIn(makeRepo(), ['install', 'acme/skills'])).toMatchObject(says(2, 'skillquay add SOURCE'));
  });

  it('needs no fix that was not applied when the skill was locked', async () => {
    const there = { 'skills/alpha/SKILL.md': skillMd({ name: 'alpha', body: '\nRun [this](Run.sh).\n' }) };
    const here = { 'skillquay.yml': 'rules: { links/letter-case: off }\n' };
    const { root, succeed, write } = await pinned({ there, here }, '--fix');
    write({ skills: null, 'skillquay.yml': null });
    await succeed('install');
    expect(text(root, 'skills/alpha/SKILL.md')).toContain('(Run.sh)');
  });

  it('makes no second copy of a skill that was moved', async () => {
    const { root, run, write } = await pinned();
    write({ 'skills/alpha': null, ...skillIn('alpha', 'one', 'moved/alpha') });
    expect(await run('install')).toMatchObject(says(1, 'already a skill named alpha, in moved/alpha'));
    expect(await lockFindings(root)).toMatchObject([
      { rule: 'lock/missing', help: expect.stringContaining('moved/alpha') },
    ]);
  });
});

describe('line ends that git converted are no edit', () => {
  const there = { 'skills/alpha/run.bat': 'echo one\r\n' };
  it.each([
    ['to CRLF', {}, 'true', (entry) => entry],
    ['to CRLF, in an older entry', {}, 'true', ({ lfDigest: _, ...entry }) => entry],
    ['to LF', { '.gitattributes': '* text=auto\n' }, 'false', (entry) => entry],
  ])('%s', async (_what, here, autocrlf, change) => {
    const { root, source, env } = await pinned({ there, here });
    rewriteLock(root, change);
    commit(root);
    const clone = scratch();
    git(clone, 'clone', '-q', '-c', `core.autocrlf=${autocrlf}`, root, '.');
    expect(snapshot(path.join(clone, 'skills/alpha'))).not.toEqual(snapshot(path.join(root, 'skills/alpha')));
    await succeedIn(clone, ['install', '--check']);
    expect(await lockFindings(clone)).toEqual([]);
    commit(source, { 'skills/beta/more.md': 'More\n' });
    git(source, 'tag', 'v1.1.0');
    const { skills } = JSON.parse(await succeedIn(clone, ['update', 'beta', '--latest', '--format', 'json'], env));
    expect(skills).toMatchObject([{ status: 'updated', change: { files: { added: ['more.md'], modified: [] } } }]);
    fs.appendFileSync(path.join(clone, 'skills/alpha/run.bat'), 'echo two\r\n');
    expect((await runIn(clone, ['install', '--check'])).status).toBe(1);
  });
});

describe('where files have no executable bit', () => {
  const asOnWindows = {
    NODE_OPTIONS: `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})`,
    TEMP: os.tmpdir(),
  };
  it.each([
    ['on Windows', asOnWindows, 'true'],
    ['with core.fileMode=false', {}, 'false'],
  ])('%s, a script that was locked elsewhere is restored, verified and updated', async (_what, more, fileMode) => {
    const { root, source, env, write } = await pinned({ here: { '.gitignore': 'skills\n' } });
    const succeed = (...args) => succeedIn(root, args, { ...env, ...more });
    git(root, 'config', 'core.fileMode', fileMode);
    write({ skills: null });
    await succeed('install');
    await succeed('install', '--check');
    await succeed('list', '--outdated');
    commit(source, skillIn('alpha', 'two'));
    git(source, 'tag', 'v1.1.0');
    await succeed('update', '--latest');
    expect(lockOf(root).map(({ executables }) => executables)).toEqual([['run.sh'], ['run.sh']]);
    await succeed('install', '--check');
    write({ 'skills/alpha/run.sh': 'Mine\n' });
    expect(await succeed('list')).toMatch(/alpha .*edited\nbeta .*intact/);
  });

  it('says why an older entry with a script cannot be restored on Windows', async () => {
    const { root, env, write } = await pinned();
    rewriteLock(root, ({ executables: _, ...entry }) => entry);
    write({ skills: null });
    const result = await runIn(root, ['install'], { ...env, ...asOnWindows });
    expect(result).toMatchObject(says(1, 'Windows has no executable bit'));
  });
});

it('check warns of an edited and a missing skill, and the index marks the edited one', async () => {
  const { root, head, succeed, write } = await pinned({ there: skillIn('gamma'), here: { '.gitignore': '*.log\n' } });
  expect(await lockFindings(root)).toEqual([]);
  const silenced = '\n<!-- skillquay-ignore lock/edited -- mine -->\nRun `sh run.sh`.\n';
  write({ 'skills/alpha/SKILL.md': skillMd({ name: 'alpha', body: silenced }), 'skills/beta': null });
  const findings = await lockFindings(root);
  expect(findings.toSorted((a, b) => a.rule.localeCompare(b.rule))).toMatchObject([
    { rule: 'lock/edited', severity: 'warning', skill: 'alpha' },
    { rule: 'lock/missing', severity: 'warning', file: LOCK },
  ]);
  expect(text(root, LOCK).split('\n')[findings.find(({ file }) => file === LOCK).line - 1]).toContain('"beta"');
  expect(await lockFindings(path.join(root, 'skills/gamma'))).toEqual([]);
  expect(await succeed('list')).toMatch(
    new RegExp(`alpha .*acme/skills.git +v1.0.0 \\(${head.slice(0, 7)}\\) +edited\nbeta .*missing\ngamma .*intact\n`),
  );
  write({ 'skills/gamma/mine.log': '' });
  const { index } = await buildRelease(root);
  expect(index.skills.map(({ origin }) => origin.edited)).toEqual([true, undefined]);
});

it('remove takes all or none, and loses no work unless forced', async () => {
  const { root, run, succeed, write } = await pinned({ there: skillIn('gamma'), here: skillIn('own') });
  write({ 'skills/beta/run.sh': 'Mine\n', 'skills/gamma/.env': 'A=1' });
  const before = snapshot(root);
  expect(await run('remove', 'alpha', 'beta')).toMatchObject(says(1, 'skills/beta has local edits'));
  expect(await run('remove', 'gamma')).toMatchObject(says(1, 'your own .env'));
  expect(await run('remove', 'alpha', 'own', '--force')).toMatchObject(says(2, 'no skill named "own"'));
  expect(snapshot(root)).toEqual(before);
  await succeed('remove', 'alpha', 'gamma', '--force');
  expect(fs.readdirSync(path.join(root, 'skills'))).toEqual(['beta', 'own']);
  write({ 'skills/beta': null });
  await succeed('remove', 'beta');
  expect(lockOf(root)).toEqual([]);
});

describe('a lock file of the first release', () => {
  it('works with every command, and a skill from a file is verified but not restorable', async () => {
    const root = scratch();
    fs.cpSync(path.join(PROJECT, 'test/released/1/repository'), root, { recursive: true });
    const before = snapshot(root);
    for (const args of [
      ['install'],
      ['install', '--check'],
      ['install', '--force'],
      ['list', '--outdated'],
      ['update', '--latest'],
    ])
      await succeedIn(root, args);
    expect(JSON.parse(await succeedIn(root, ['list', '--format', 'json']))).toMatchObject({
      formatVersion: 1,
      skills: [{ name: 'notes', state: 'intact' }],
    });
    expect(snapshot(root)).toEqual(before);
    writeFiles(root, { 'skills/notes': null });
    expect(await runIn(root, ['install'])).toMatchObject(says(1, 'not restorable.*notes.zip'));
    await succeedIn(root, ['remove', 'notes']);
  });

  it('installs without the licence, which comes with the next real update', async () => {
    const { root, source, succeed, write } = await team();
    await succeed('add', 'acme/skills', '--skill', 'alpha');
    const licensed = commit(source, { LICENSE: MIT });
    rewriteLock(root, (entry) => ({ ...entry, origin: { ...entry.origin, commit: licensed } }));
    const before = snapshot(root);
    write({ skills: null });
    await succeed('install');
    expect(await succeed('update')).toBe('alpha is up to date.\n');
    expect(snapshot(root)).toEqual(before);
    commit(source, skillIn('alpha', 'two'));
    await succeed('update');
    expect([text(root, 'skills/alpha/LICENSE'), lockOf(root)[0].licenseFrom]).toEqual([MIT, 'LICENSE']);
  });
});
