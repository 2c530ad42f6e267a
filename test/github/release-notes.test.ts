import { expect, test } from 'vitest';
import { runAction } from '../action/runner.ts';
import { onePlugin } from '../plugins/fixtures.ts';
import { commit, git, makeRepo, skillMd, skillsAt } from '../support/repo.ts';
import { StandIn } from './stand-in.ts';

async function installationOf(files, { server = 'https://github.com', path = '', submodules = {} } = {}) {
  const workspace = makeRepo();
  for (const [folder, content] of Object.entries(submodules)) {
    const origin = makeRepo();
    commit(origin, content);
    git(workspace, '-c', 'protocol.file.allow=always', 'submodule', 'add', origin, folder);
  }
  commit(workspace, files);
  const github = await StandIn.start();
  const env = { GITHUB_REF: 'refs/tags/v1', GITHUB_SERVER_URL: server };
  const { status, log } = await runAction(github, { workspace, inputs: { site: false, path }, env });
  expect(status, log).toBe(0);
  return /### Install.*/s.exec(github.releases[0].body)[0];
}

const LINKED = { ...skillsAt('skills/csv'), 'guide.md': 'Guide', 'skills/csv/guide.md': { symlink: '../../guide.md' } };
const pluginAt = (name) => ({ [`plugins/${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name }) });

test.each([
  ['skills/csv', '', 'csv@v1'],
  ['catalog/csv', '', 'catalog/csv/SKILL.md@v1'],
  ['my tools/skills/csv', 'my tools', "'my tools/skills/csv/SKILL.md@v1'"],
  ['.claude/skills/csv', '', '.claude/skills/csv/SKILL.md@v1 --allow-hidden-dirs'],
])('a skill in %s is named so that the installers find it', async (folder, path, argument) => {
  const notes = await installationOf(skillsAt(folder), { path });
  expect(notes).toContain(`\ngh skill install acme/skills ${argument}\n`);
  expect(notes).toContain('\nnpx skills add acme/skills --skill csv --full-depth\n');
});

test.each([
  ['at the root', { 'SKILL.md': skillMd({ name: 'csv' }) }],
  ['with a symlink', LINKED],
])('gh is not offered a skill %s', async (_, files) => {
  const notes = await installationOf(files);
  expect(notes).not.toContain('gh skill');
  expect(notes).toContain('gemini skills install ./csv.skill');
});

test.each([
  ['inside a submodule', { vendor: skillsAt('skills/csv') }],
  ['that is a submodule', { 'skills/csv': { 'SKILL.md': skillMd({ name: 'csv' }) } }],
])('a skill %s is installed from its package alone', async (_, submodules) => {
  const notes = await installationOf({}, { submodules });
  expect(notes).not.toMatch(/gh skill|npx skills/);
  expect(notes).toContain('gemini skills install ./csv.skill');
});

test('Enterprise Server gets full URLs and no gh skill, which Enterprise Cloud has', async () => {
  const notes = await installationOf(skillsAt('skills/csv'), { server: 'https://git.example.com' });
  expect(notes).not.toContain('gh skill');
  expect(notes).toContain('--repo https://git.example.com/acme/skills --pattern');
  expect(notes).toContain('npx skills add https://git.example.com/acme/skills.git --skill csv');
  expect(await installationOf(skillsAt('skills/csv'), { server: 'https://acme.ghe.com' })).toContain(
    'gh skill install https://acme.ghe.com/acme/skills csv@v1',
  );
});

test('the reader is told to swap the name only when that is enough', async () => {
  expect(await installationOf(skillsAt('catalog/csv', 'catalog/pdf'))).toContain('put its name in place of `csv`');
  expect(await installationOf(skillsAt('catalog/csv', 'other/pdf'))).toContain('They differ for other skills');
  expect(await installationOf({ ...LINKED, ...skillsAt('skills/pdf') })).toContain('These commands install `pdf`');
});

test('the example works without its plugin, a shared name goes by path and id, and a plugin gets commands', async () => {
  const notes = await installationOf({
    ...pluginAt('legal'),
    ...pluginAt('sales'),
    'plugins/legal/lint.py': 'print()',
    'plugins/legal/skills/review/SKILL.md': skillMd({ name: 'review', body: 'Run ${CLAUDE_PLUGIN_ROOT}/lint.py\n' }),
    ...skillsAt('plugins/sales/skills/review'),
  });
  expect(notes).toContain('gh skill install acme/skills plugins/sales/skills/review/SKILL.md@v1\n');
  expect(notes).toContain('npx skills add acme/skills/plugins/sales/skills/review\n');
  expect(notes).toContain('gemini skills install ./sales--review.skill\n');
  expect(notes).toMatch(/`sales--review.zip`.*only as a part of their plugin.*--pattern legal.plugin.zip\n/s);
});

test('a skill with shared files is installed from its package alone', async () => {
  const notes = await installationOf({
    'skillquay.yml': 'package: { shared: true }\n',
    'guide.md': 'Guide',
    'skills/csv/SKILL.md': skillMd({ name: 'csv', body: 'Read [the guide](../../guide.md).\n' }),
  });
  expect(notes).not.toMatch(/gh skill|npx skills/);
  expect(notes).toContain('gemini skills install ./csv.skill');
});

test('a plugin that the marketplace lists is installed from there first, by each client that can', async () => {
  const notes = await installationOf(onePlugin());
  expect(notes).toMatch(
    /claude plugin marketplace add acme\/skills\nclaude plugin install sales@\S+\n.*codex plugin add sales@.*copilot plugin install sales@.*--pattern sales.plugin.zip/s,
  );
  expect(await installationOf({ ...pluginAt('sales'), ...skillsAt('plugins/sales/skills/a') })).not.toContain(
    'marketplace',
  );
});
