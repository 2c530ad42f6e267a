import path from 'node:path';
import { expect, test } from 'vitest';
import { checkJson, skillquay } from '../support/cli.ts';
import { commit, git, makeRepo, skillMd, skillsAt } from '../support/repo.ts';
import { AT, alarms, buildRelease, oneSkill, readZip } from './outcomes.ts';

const paths = (list) => list.map((each) => each.path);

test('skills are found at any depth, and their place gives a category', async () => {
  const root = makeRepo({
    ...skillsAt('.github/skills/alpha', 'beta', 'plugins/sales/skills/gamma', 'skills/.curated/delta', 'skills/test'),
    'plugins/sales/.claude-plugin/plugin.json': '{ "name": "sales", "version": "3.1.0" }',
  });
  const { index } = await buildRelease(root);
  expect(index.skills.map(({ name, category, version }) => [name, category, version])).toEqual([
    ['alpha', undefined, undefined],
    ['beta', undefined, undefined],
    ['delta', 'curated', undefined],
    ['gamma', 'sales', '3.1.0'],
    ['test', undefined, undefined],
  ]);
  expect((await buildRelease(path.join(root, 'skills'))).names).toEqual(['delta', 'test']);
});

test('templates, fixtures and nested skills are skipped with a reason', async () => {
  const report = await checkJson(
    makeRepo(skillsAt('skills/alpha', 'skills/alpha/parts/inner', 'template', 'tool/fixtures/sample')),
  );
  expect(paths(report.skills)).toEqual(['skills/alpha']);
  expect(report.skipped).toEqual([
    { path: 'skills/alpha/parts/inner', reason: expect.stringContaining('files of skills/alpha') },
    { path: 'template', reason: expect.stringContaining('template') },
    { path: 'tool/fixtures/sample', reason: expect.stringContaining('fixtures') },
  ]);
});

test('mirrors count once, and the copy outside dot-folders stays', async () => {
  const report = await checkJson(
    makeRepo({
      ...oneSkill(skillMd()),
      '.claude/skills/notes/SKILL.md': skillMd(),
      '.agents/skills': { symlink: '../skills' },
      '.cursor/notes/SKILL.md': { symlink: '../../skills/notes/SKILL.md' },
      '.codex/gone': { symlink: 'nowhere' },
      ...skillsAt('node_modules/pkg/skills/other'),
    }),
  );
  expect([paths(report.skills), paths(report.skipped), alarms(report)]).toEqual([[AT], ['.claude/skills/notes'], []]);
});

test('a skill whose folder has a name that is never searched is checked, as clients load it', async () => {
  const root = makeRepo({ '.claude-plugin/plugin.json': '{ "name": "kit" }', ...skillsAt('skills/node_modules') });
  expect(paths((await checkJson(root)).skills)).toEqual(['skills/node_modules']);
});

test('two different skills with one name are both errors, and neither is published', async () => {
  const root = makeRepo(skillsAt('a/skills/run', 'b/skills/run', 'c/skills/walk'));
  const errors = (await checkJson(root)).findings.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([
    { rule: 'repo/duplicate-name', file: 'a/skills/run/SKILL.md', message: expect.stringContaining('b/skills/run') },
    { rule: 'repo/duplicate-name', file: 'b/skills/run/SKILL.md', message: expect.stringContaining('a/skills/run') },
  ]);
  expect((await buildRelease(root, '--skip-invalid')).names).toEqual(['walk']);
});

test('another letter case of SKILL.md is found, and is an error', async () => {
  expect(alarms(await checkJson(makeRepo({ [`${AT}/skill.md`]: skillMd() })))).toEqual([
    'error spec/file-name skill.md:1',
  ]);
});

test('a skill at the root swallows neither other skills nor our files', async () => {
  const { names, release } = await buildRelease(
    makeRepo({
      'SKILL.md': skillMd(),
      '.gitignore': 'private.txt\n',
      'private.txt': 'private',
      '.github/CODEOWNERS': '* @acme/skills\n',
      'skillquay.yml': 'exclude: [drafts]\nhidden: [secret]\n',
      'skills/skillquay.yml': 'hidden: [secret]\n',
      ...skillsAt('skills/other', 'skills/secret', 'drafts/idea', 'template'),
    }),
  );
  expect(names).toEqual(['notes', 'other']);
  expect(Object.keys(readZip(path.join(release, 'notes.skill')))).toEqual(['.gitignore', 'SKILL.md']);
});

test('finding no skill is a failure', async () => {
  const { status, stderr } = await skillquay(['check', makeRepo({ 'README.md': '# Empty\n' })]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('no SKILL.md')]);
});

test.each([true, false])('.gitignore counts, with git: %s', async (withGit) => {
  const files = {
    '.gitignore': '\uFEFFdrafts/\r\nbuild/\r\n',
    'kept/.gitignore': '!build/\n',
    ...skillsAt('drafts/idea', 'build/one', 'kept/build/two'),
  };
  expect(paths((await checkJson(makeRepo(files, { withGit }))).skills)).toEqual(['kept/build/two']);
});

test("a user's own excludes count, and a tracked skill is never ignored", async () => {
  const root = makeRepo({
    '.gitignore': 'drafts\n',
    ...skillsAt('alpha', 'drafts/kept', 'drafts/loose'),
    '.git/info/exclude': 'alpha\n',
  });
  git(root, 'add', '-f', 'drafts/kept');
  expect(paths((await checkJson(root)).skills)).toEqual(['drafts/kept']);
});

test('a folder that git ignores is its own root', async () => {
  const root = makeRepo({
    '.gitignore': 'vendor/\n',
    'skillquay.yml': 'exclude: ["**"]\n',
    ...skillsAt('vendor/alpha'),
  });
  expect(paths((await checkJson(path.join(root, 'vendor'))).skills)).toEqual(['alpha']);
});

test('building a subfolder keeps the ignore files and the config of the root', async () => {
  const root = makeRepo({
    '.gitignore': 'skills/loose\n',
    'skillquay.yml': 'exclude: ["skills/drafts/**"]\nhidden: [scratch]\n',
    ...skillsAt('skills/alpha', 'skills/loose', 'skills/drafts/idea', 'skills/scratch'),
    ...oneSkill(skillMd({ more: 'metadata:\n  internal: true\n' })),
  });
  const folder = path.join(root, 'skills');
  expect(paths((await checkJson(folder)).skills)).toEqual(['alpha', 'notes', 'scratch']);
  expect((await buildRelease(folder)).names).toEqual(['alpha']);
});

test('"skills:" replaces the search, and "exclude:" removes from it', async () => {
  const config = 'skills: ["./skills/*/", template]\nexclude: [skills/old]\n';
  const root = makeRepo({
    'skillquay.yml': config,
    ...skillsAt('skills/alpha', 'skills/old', 'other/beta', 'template'),
  });
  expect(paths((await checkJson(root)).skills)).toEqual(['skills/alpha', 'template']);
});

test('a revision is read as its working tree was', async () => {
  const root = makeRepo({ 'terms.md': '# Terms\n', ...skillsAt('skills/alpha') });
  commit(
    root,
    oneSkill(skillMd(), { 'terms.md': { symlink: '../../terms.md' }, 'go.sh': { executable: '#!/bin/sh\n' } }),
  );
  expect((await checkJson(root, '--since', 'HEAD')).skills).toEqual([]);
  commit(root, { 'terms.md': '# New terms\n' });
  expect(paths((await checkJson(root, '--since', 'HEAD~1')).skills)).toEqual([AT]);
});
