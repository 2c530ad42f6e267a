import path from 'node:path';
import { expect, test } from 'vitest';
import { UserError } from '../../src/base/errors.ts';
import { checkRepository } from '../../src/check/check-repository.ts';
import { openRepository } from '../../src/repo/repository.ts';
import { checkJson, skillquay } from '../support/cli.ts';
import { makeRepo, skillMd, skillsAt } from '../support/repo.ts';
import { alarms, buildRelease, oneSkill } from './outcomes.ts';

const misnamed = {
  'legacy/old/SKILL.md': skillMd({ name: 'older', description: 'Use when asked about invoices.' }),
  'skills/new/SKILL.md': skillMd({ name: 'newer' }),
};

test.each([
  ['version: 1\nexclud: [x]\n', /skillquay\.yml:2:1: "exclud" is not a key.*\n.*"exclude"/],
  ['portal:\n  titel: x\n', /:2:3: "portal\.titel".*\n.*"title"/],
  ['overrides:\n  - skill: [a]\n    skills: [a]\n    rules: {}\n', /:2:5: .*\n.*"skills"/],
  ['rules:\n  spec/nmae-matches-folder: off\n', /:2:3: There is no rule.*\n.*"spec\/name-matches-folder"/],
  ['rules:\n  spec/name: off\n', /:2:3: "spec\/name" is always an error/],
  ['overrides:\n  - skills: [a]\n    rules: { repo/duplicate-name: notice }\n', /:3:14: .* is always an error/],
  ['rules:\n  yaml/bom: warn\n', /:2:3: .*cannot be "warn"\n.*warning/],
  ['targets: [claude]\n', /:1:11: .*\n.*claude-ai/],
  ['hidden: scratch\n', /:1:1: "hidden" must be a list/],
  ['bundles:\n  all: [notes]\n', /:2:3: .*reserved/],
  ['bundles:\n  ../up: [notes]\n', /:2:3: .*lower-case/],
  ['portal:\n  accent: #0f766e\n', /:2:3: .*\n.*quotes/],
  ['skills: [*/skills]\n', /:1:10: .*\n.*quotes/],
  ['exclude:\n  - skills/*\n  - !skills/notes\n', /:3:5: .*\n.*quotes.*!/],
  ['hidden: [a]\n---\nhidden: [b]\n', /:2:1: A second document/],
  ['version:\u00A01\nhidden: [a]\n', /:1:1: .*\n.*no-break/],
  ['bundles: { office: [] }\n', /"bundles.office" is empty/],
  ['overrides: [{ skills: [a] }]\n', /"overrides.0.rules" is missing/],
  ['version: 2\n', /newer skillquay/],
  ['- a\n', /The config must be a map/],
])('the config %j is refused with its place', async (config, says) => {
  const root = makeRepo({ ...oneSkill(skillMd()), 'skillquay.yml': config }, { withGit: false });
  const error = await openRepository(root)
    .then(checkRepository)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(`${error.message}\n${error.help}`).toMatch(says);
});

test.each([
  ['a BOM and CRLF', '\uFEFFversion: 1\r\nhidden:\r\n  - alpha\r\n'],
  ['UTF-16', Buffer.from('\uFEFFhidden: [alpha]\n', 'utf16le')],
  ['a section that is commented out', 'exclude:\n#  - x\nhidden: [alpha]\n'],
  ['a folder in place of a name', 'hidden: [skills/al*]\n'],
])('a config with %s is read', async (_title, config) => {
  expect(
    (await buildRelease(makeRepo({ 'skillquay.yml': config, ...skillsAt('skills/alpha', 'skills/beta') }))).names,
  ).toEqual(['beta']);
});

test('a config under another name is not passed over', async () => {
  const { status, stderr } = await skillquay([
    'build',
    makeRepo({ ...skillsAt('alpha'), 'skillquay.yaml': 'hidden: [alpha]\n' }),
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Rename it to skillquay.yml')]);
});

test('the workflow from init is no config, though it has that name', async () => {
  const root = makeRepo({ ...skillsAt('alpha'), '.github/workflows/skillquay.yml': 'name: Skills\non: push\n' });
  const { stderr } = await skillquay(['check', path.join(root, '.github/workflows/skillquay.yml')]);
  expect(stderr).toContain('Found no SKILL.md to check');
});

test('an id beats its group, and an override beats both', async () => {
  const config =
    'rules: { spec/name-matches-folder: warning, spec/*: off }\noverrides: [{ skills: ["legacy/*"], rules: { spec/*: error } }]\n';
  expect(alarms(await checkJson(makeRepo({ ...misnamed, 'skillquay.yml': config })))).toEqual([
    'error spec/name-matches-folder legacy/old/SKILL.md:2',
    'warning spec/name-matches-folder skills/new/SKILL.md:2',
  ]);
});

test('a group that is off still has the errors that the outputs rest on', async () => {
  const root = makeRepo({ ...oneSkill(skillMd({ name: '../up' })), 'skillquay.yml': 'rules:\n  spec/*: off\n' });
  expect(alarms(await checkJson(root))).toEqual(['error spec/name SKILL.md:2']);
});

test("--config names another file, whose globs start from that file's folder", async () => {
  const root = makeRepo({ ...misnamed, 'skillquay.yml': 'nonsense: 1\n', 'ci/strict.yml': 'exclude: [../legacy]\n' });
  const { skills } = await checkJson(root, '--config', path.join(root, 'ci/strict.yml'));
  expect(skills.map((skill) => skill.path)).toEqual(['skills/new']);
});

test('an "exclude:" that was written like a line of .gitignore is told', async () => {
  const root = makeRepo({ ...skillsAt('skills/drafts/idea'), 'skillquay.yml': 'exclude: [archive, drafts]\n' });
  expect((await checkJson(root)).findings).toMatchObject([
    { rule: 'repo/unknown-skill', column: 20, help: expect.stringContaining('**/drafts') },
  ]);
});

test('a misspelt name under "hidden:" is told', async () => {
  const { findings } = await checkJson(
    makeRepo({ ...oneSkill(skillMd()), 'skillquay.yml': 'version: 1\nhidden: [ntoes]\n' }),
  );
  expect(findings).toMatchObject([
    { rule: 'repo/unknown-skill', file: 'skillquay.yml', line: 2, help: 'Did you mean "notes"?' },
  ]);
});

test.each(['../outside.css', 'ignored.css', 'skills/secret/style.css', 'missing.css'])(
  'the config cannot publish %s',
  async (css) => {
    const root = makeRepo({
      ...skillsAt('skills/alpha', 'skills/secret'),
      '../outside.css': 'a {}',
      '.gitignore': 'ignored.css\n',
      'ignored.css': 'a {}',
      'skills/secret/style.css': 'a {}',
      'skillquay.yml': `hidden: [secret]\nportal: { css: ${css} }\n`,
    });
    const { status, stderr } = await skillquay(['build', root, '--no-site']);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`skillquay.yml:2:11: "${css}"`)]);
  },
);
