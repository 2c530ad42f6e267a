import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bump, check } from '../../src/index.ts';
import {
  agentMd,
  entry,
  hooksJson,
  json,
  MANIFEST,
  MARKETPLACE,
  manifest,
  marketplace,
  twoPlugins,
} from '../plugins/fixtures.ts';
import { skillquay } from '../support/cli.ts';
import { commit, git, makeRepo, readTree, scratch, skillMd, skillsAt, writeFiles } from '../support/repo.ts';

const own = (file, content) => ({ [`plugins/sales/${file}`]: content });
const forecast = (body, more = '') => own('skills/forecast/SKILL.md', skillMd({ name: 'forecast', body, more }));
const EDIT = forecast('Add it up.\n');
const BASE = twoPlugins({ ...own('hooks/hooks.json', hooksJson('echo a')), ...own('commands/quote.md', 'Quote.\n') });

/** A commit of `base`, and one for each of `later`. */
function history(base, ...later) {
  const dir = makeRepo();
  for (const files of [{ ...BASE, ...base }, ...later]) commit(dir, files);
  return dir;
}

/** "NAME VERSION" for each bump, then "NAME: MESSAGE" for each problem. */
async function bumped(dir, options = {}) {
  const { bumps, problems } = await bump({ dir, ...options });
  return [
    ...bumps.map((each) => `${each.name} ${each.after}`),
    ...problems.map((each) => `${each.name}: ${each.message}`),
  ];
}

const versionIn = (dir, file = MANIFEST) => JSON.parse(fs.readFileSync(path.join(dir, file), 'utf8')).version;

// biome-ignore format: a table
test.each([
  ['an edited skill', EDIT, '1.0.1', 'Changed the skill forecast'],
  ['a new skill', skillsAt('plugins/sales/skills/plan'), '1.1.0', 'Added the skill plan'],
  ['a removed skill', own('skills', null), '1.1.0', 'Removed the skill forecast'],
  ['a new agent', own('agents/closer.md', agentMd('closer')), '1.1.0', 'Added the agent closer'],
  ['a removed command', own('commands', null), '1.1.0', 'Removed the command quote'],
  ['a command named changelog', own('commands/changelog.md', 'List.\n'), '1.1.0', 'Added the command changelog'],
  ['a new server', own('.mcp.json', json({ mcpServers: { crm: { command: 'crm' } } })), '1.1.0', 'Added the server crm|Changed .mcp.json'],
  ['a removed hook', own('hooks', null), '1.1.0', 'Removed the hook PreToolUse|Changed hooks/hooks.json'],
  ['an edited hook', own('hooks/hooks.json', hooksJson('echo b')), '1.0.1', 'Changed hooks/hooks.json'],
  ['a hook in an entry', marketplace([entry('sales', { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'x' }] }] } }), entry('legal')]), '1.1.0', `Added the hook Stop|Changed ${MARKETPLACE}`],
  ['a script named license', own('license.py', 'print(1)\n'), '1.0.1', 'Changed license.py'],
  ['templates named like files for readers', { ...own('skills/forecast/readme-template.md', 'x'), ...own('license-header.txt', 'x') }, '1.0.1', 'Changed the skill forecast|Changed license-header.txt'],
  ['a hidden skill', own('skills/secret/SKILL.md', skillMd({ name: 'secret', more: 'metadata: { internal: true }\n' })), '1.0.1', 'Changed internal files'],
  ['files for readers', { ...own('README.md', 'x'), ...own('README.zh-CN.md', 'x'), ...own('LICENSE-MIT', 'x'), ...own('skills/forecast/LICENSE.txt', 'x') }],
  ['an ignored file', { '.gitignore': '*.log\n', ...own('debug.log', 'x') }],
  ["an entry's category", marketplace([entry('sales', { category: 'crm' }), entry('legal')])],
])('%s, in the work tree or in a commit, and the rule agrees', async (_, change, after, reasons) => {
  const dir = history();
  const expected = after ? [{ name: 'sales', before: '1.0.0', after, reasons: reasons.split('|'), files: [MANIFEST] }] : [];
  writeFiles(dir, change);
  expect((await bump({ dir, dryRun: true })).bumps).toMatchObject(expected);
  const { findings } = await check({ dir, since: 'HEAD' });
  expect(findings.filter(({ rule }) => rule === 'plugin/version-unchanged')).toHaveLength(expected.length);
  commit(dir);
  commit(dir, { 'notes.txt': 'Later.\n' });
  expect((await bump({ dir })).bumps).toMatchObject(expected);
  expect(versionIn(dir)).toBe(after ?? '1.0.0');
});

test('it writes every place and no other byte, and a second run does nothing', async () => {
  const files = (version) => ({
    [MANIFEST]: `\uFEFF{\r\n\t"name":"sales", "x": {"version": "1.0.0"},\r\n\t"version" :  "${version}" }`,
    ...own('.codex-plugin/plugin.json', `{"description":"é 1.0.0","name":"sales","version":"${version}"}\n\n`),
    ...own('gemini-extension.json', json({ name: 'sales', version })),
    ...marketplace([entry('legal', { version: '1.0.0' }), entry('sales', { version })], { version: '1.0.0' }),
    '.cursor-plugin/marketplace.json': json({ name: 'acme', plugins: [entry('sales', { version })] }),
    ...forecast('Add it up.\n', `metadata:\n  version: '${version}' # was 1.0.0\n`),
  });
  const link = own('.cursor-plugin/plugin.json', { symlink: '../.codex-plugin/plugin.json' });
  const change = own('skills/forecast/method.md', 'Sum.\n');
  const dir = history({ ...files('1.0.0'), ...link }, change);
  expect(await bumped(dir)).toEqual(['sales 1.0.1', 'forecast 1.0.1']);
  const expected = readTree(makeRepo({ ...BASE, ...files('1.0.1'), ...link, ...change }));
  expect(readTree(dir)).toEqual(expected);
  expect(await bumped(dir)).toEqual([]);
  commit(dir);
  expect(await bumped(dir)).toEqual([]);
  expect(readTree(dir)).toEqual(expected);
});

describe('the last move', () => {
  const V2 = manifest({ version: '2.0.0' });

  test('covers what came before it, and a change that was undone is none', async () => {
    expect(await bumped(history({}, EDIT, V2))).toEqual([]);
    expect(await bumped(history({}, V2, EDIT, BASE, V2))).toEqual([]);
    expect(await bumped(history({}, V2, EDIT, { ...BASE, ...V2 }))).toEqual([]);
  });

  test('is not an edit of the manifest, a broken manifest, or a move of the folder or of the version', async () => {
    expect(await bumped(history({}, skillsAt('plugins/sales/skills/plan'), manifest({ license: 'MIT' })))).toEqual([
      'sales 1.1.0',
    ]);
    expect(await bumped(history({}, EDIT, { [MANIFEST]: '{' }, manifest()))).toEqual(['sales 1.0.1']);
    const inEntry = { ...manifest({ version: undefined }), ...marketplace([entry('sales', { version: '1.0.0' })]) };
    expect(await bumped(history(inEntry, skillsAt('plugins/sales/skills/plan'), BASE))).toEqual(['sales 1.1.0']);
    const dir = history({}, EDIT);
    git(dir, 'mv', 'plugins', 'team');
    commit(dir, marketplace([entry('sales', { source: './team/sales' }), entry('legal', { source: './team/legal' })]));
    expect(await bumped(dir)).toEqual(['sales 1.0.1']);
  });

  test('is the merge of a branch, but not merging the default branch into one', async () => {
    const dir = history();
    git(dir, 'checkout', '-qb', 'late');
    commit(dir, own('commands/quote.md', 'Quote it.\n'));
    git(dir, 'checkout', '-qb', 'early', 'main');
    commit(dir, V2);
    commit(dir, EDIT);
    expect(await bumped(dir, { since: 'main' })).toEqual([]);
    git(dir, 'checkout', '-q', 'main');
    git(dir, 'merge', '-q', '--no-ff', '-m', 'Merge', 'early');
    expect(await bumped(dir)).toEqual([]);
    git(dir, 'checkout', '-q', 'late');
    git(dir, 'merge', '-q', '-m', 'Merge', 'main');
    expect((await bump({ dir })).bumps).toMatchObject([{ after: '2.0.1', reasons: ['Changed the command quote'] }]);
  });

  test('is found beyond the first page of commits', async () => {
    const dir = history({}, EDIT, V2, skillsAt('plugins/sales/skills/plan'));
    const empty = 'commit refs/heads/main\ncommitter a <a@example.com> 0 +0000\ndata 0\n';
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: dir,
      input: `${empty}from refs/heads/main^0\n${empty.repeat(300)}`,
    });
    expect((await bump({ dir })).bumps).toMatchObject([{ after: '2.1.0', reasons: ['Added the skill plan'] }]);
  });

  test('is refused where a shallow clone hides it, and --since still works', async () => {
    const origin = history({}, EDIT, { 'notes.txt': 'x' });
    const dir = scratch();
    git(dir, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
    await expect(bump({ dir })).rejects.toMatchObject({
      message: expect.stringMatching(/shallow.*legal and sales/),
      help: expect.stringContaining('--unshallow'),
    });
    writeFiles(dir, own('a.txt', 'x'));
    expect(await bumped(dir, { since: 'HEAD' })).toEqual(['sales 1.0.1']);
  });

  test('does not take line ends that git converted for a change', async () => {
    const dir = scratch();
    git(dir, 'clone', '-q', '-c', 'core.autocrlf=true', history({}, EDIT), '.');
    expect(await bumped(dir)).toEqual(['sales 1.0.1']);
  });
});

describe('what has a version', () => {
  test('an entry alone, also one that wraps a skill or shares a folder', async () => {
    const shared = (name) => ({ name, source: './', strict: false, skills: [`./skills/${name}`], version: '1.0.0' });
    const wrapper = { name: 'c', source: './skills/c', strict: false, skills: ['./'], version: '3.0.0' };
    const dir = makeRepo();
    commit(dir, {
      ...skillsAt('skills/a', 'skills/b', 'skills/c'),
      ...marketplace([shared('a'), shared('b'), wrapper]),
    });
    commit(dir, { 'skills/a/x.md': 'x', 'skills/c/x.md': 'x' });
    expect(await bumped(dir)).toEqual(['a 1.0.1', 'c 3.0.1']);
    expect(JSON.parse(readTree(dir)[MARKETPLACE]).plugins.map(({ version }) => version)).toEqual([
      '1.0.1',
      '1.0.0',
      '3.0.1',
    ]);
  });

  test('a plugin that is the whole repository, whose other files do not count', async () => {
    const dir = makeRepo();
    commit(dir, { '.claude-plugin/plugin.json': json({ name: 'all', version: '0.1.0' }), ...skillsAt('skills/a') });
    commit(dir, { 'docs/site.md': 'x' });
    expect(await bumped(dir)).toEqual([]);
    commit(dir, skillsAt('skills/b'));
    expect(await bumped(dir)).toEqual(['all 0.2.0']);
  });

  test('each identical copy of a skill, and the plugin that links to one', async () => {
    const text = (body) => skillMd({ more: 'version: 1.0.0\n', body });
    const both = (body) => ({ 'skills/notes/SKILL.md': text(body), 'plugins/legal/skills/notes/SKILL.md': text(body) });
    const dir = history(
      { ...both('One.\n'), ...own('skills/notes', { symlink: '../../../skills/notes' }) },
      both('Two.\n'),
    );
    expect(await bumped(dir)).toEqual(['legal 1.0.1', 'sales 1.0.1', 'notes 1.0.1', 'notes 1.0.1']);
  });

  test("a skill's new version is a change to a plugin that was bumped by hand", async () => {
    const dir = history(forecast('One.\n', 'version: 1.0.0\n'), {
      ...forecast('Two.\n', 'version: 1.0.0\n'),
      ...manifest({ version: '1.5.0' }),
    });
    expect(await bumped(dir)).toEqual(['sales 1.5.1', 'forecast 1.0.1']);
    expect(await bumped(dir)).toEqual([]);
  });

  test('not a plugin without one, a new plugin, a hidden one or a signed skill', async () => {
    const signed = {
      'skills/notes/SKILL.md': skillMd({ more: 'version: 1.0.0\n' }),
      'skills/notes/skill.oms.sig': 'x',
    };
    const base = { ...manifest({ version: undefined }), ...signed, 'skillquay.yml': 'hidden: [legal]\n' };
    const dir = history(base, { ...EDIT, 'plugins/legal/a.txt': 'x', 'skills/notes/a.txt': 'x' });
    writeFiles(dir, { ...manifest({}, 'fresh'), ...skillsAt('plugins/fresh/skills/a') });
    expect(await bump({ dir })).toMatchObject({ bumps: [], problems: [], unversioned: ['sales'] });
  });
});

describe('a choice', () => {
  test('raises a plugin that did not change, once, and corrects an uncommitted bump', async () => {
    const dir = history({}, EDIT);
    expect(await bumped(dir, { names: ['legal'] })).toEqual([]);
    expect(await bumped(dir, { names: ['legal'], minor: true })).toEqual(['legal 1.1.0']);
    expect(await bumped(dir, { names: ['legal'], minor: true })).toEqual([]);
    expect(await bumped(dir, { names: ['legal'], major: true })).toEqual(['legal 2.0.0']);
    expect(await bumped(dir, { to: '0.9.0' })).toEqual(['sales: 0.9.0 is below its version, 1.0.0']);
    expect(await bumped(dir, { major: true })).toEqual(['sales 2.0.0']);
    await expect(bump({ dir, names: ['sale'] })).rejects.toMatchObject({
      code: 'not_found',
      help: expect.stringContaining('sales'),
    });
  });

  test.each([
    ['2.0.0-rc.9', undefined, '2.0.0-rc.10'],
    ['2.0.0-beta', undefined, '2.0.0-beta.1'],
    ['2.0.0-rc.1', 'major', '2.0.0'],
    ['2.0.1-rc.1', 'minor', '2.1.0'],
    ['v1.9.9+build.5', undefined, 'v1.9.10'],
  ])('%s with the level %s becomes %s', async (version, level, after) => {
    expect(await bumped(history(manifest({ version }), EDIT), level && { [level]: true })).toEqual([`sales ${after}`]);
  });
});

describe('a problem is named, and the others are still bumped', () => {
  // biome-ignore format: a table
  test.each([
    [manifest({ version: '2024.1' }), 'It needs a new version, but "2024.1" is not of the form 1.2.3'],
    [marketplace([entry('sales', { version: '1.0.1' }), entry('legal')]), `Its version is 1.0.0 in ${MANIFEST} and 1.0.1 in ${MARKETPLACE}`],
  ])('%#, and --to settles it', async (base, message) => {
    const dir = history(base, { ...EDIT, 'plugins/legal/a.txt': 'x' });
    expect(await bumped(dir)).toEqual(['legal 1.0.1', `sales: ${message}`]);
    expect(await bumped(dir, { names: ['sales'], to: '3.0.0' })).toEqual(['sales 3.0.0']);
    expect(await bumped(dir)).toEqual([]);
  });

  test('a manifest or frontmatter that cannot be read', async () => {
    const dir = history(
      {},
      {
        [MANIFEST]: '{ "version": "1.0.0", }',
        'skills/notes/SKILL.md': skillMd({ more: 'version: 1.0.0\na: b: c\n' }),
      },
    );
    expect(await bumped(dir)).toEqual([
      `sales: ${MANIFEST} is not JSON: nothing follows this comma`,
      'notes: The frontmatter of skills/notes/SKILL.md is not valid YAML',
    ]);
  });
});

describe('all files or none', () => {
  const LISTED = { ...marketplace([entry('sales', { version: '1.0.0' })]), ...own('CHANGELOG.md', '# Changes\n') };

  // biome-ignore format: a table
  test.each([
    [{ [MARKETPLACE]: '{' }, /marketplace.json is not JSON/],
    [own('CHANGELOG.md', Buffer.from('\uFEFF# Changes', 'utf16le')), /CHANGELOG.md is not UTF-8/],
    [own('CHANGELOG.md', { symlink: '../../../elsewhere.md' }), /CHANGELOG.md is not a file of the repository/],
    [{ [MANIFEST]: '{"name":"sales","version":"1.0.0","version":"1.0.0"}' }, /"version" twice/],
    [forecast('x\n', 'a: &v 1.0.0\nversion: *v\n'), /SKILL.md has a version that is not written out/],
  ])('with a file that cannot be edited: %#', async (files, message) => {
    const dir = history(files, own('skills/forecast/a.txt', 'x'));
    const before = readTree(dir);
    await expect(bump({ dir })).rejects.toThrow(message);
    expect(readTree(dir)).toEqual(before);
  });

  test('when the last write fails', async () => {
    const dir = history(LISTED, EDIT);
    const [before, rename] = [readTree(dir), fs.renameSync];
    const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (String(to).endsWith('plugin.json'))
        throw Object.assign(new Error('ENOSPC: full'), { code: 'ENOSPC', syscall: 'rename' });
      rename(from, to);
    });
    await expect(bump({ dir }).finally(() => spy.mockRestore())).rejects.toMatchObject({ code: 'file_system' });
    expect(readTree(dir)).toEqual(before);
  });

  test('and a run that was killed before it is finished by the next', async () => {
    const dir = history(LISTED, EDIT);
    await bump({ dir });
    const whole = readTree(dir);
    git(dir, 'checkout', '--', MANIFEST);
    expect(await bumped(dir)).toEqual(['sales 1.0.1']);
    expect(readTree(dir)).toEqual(whole);
  });
});

describe('lockstep', () => {
  const LOCKSTEP = {
    'skillquay.yml': 'versions: { lockstep: true, files: [package-lock.json] }\n',
    'package-lock.json': json({ version: '1.0.0', packages: { '': { version: '1.0.0' }, a: { version: '1.0.0' } } }),
  };

  test('takes the highest level for all, and for versions.files', async () => {
    const dir = history(LOCKSTEP, skillsAt('plugins/sales/skills/plan'));
    expect(await bumped(dir)).toEqual(['legal 1.1.0', 'sales 1.1.0']);
    expect(readTree(dir)['package-lock.json'].match(/\d\.\d\.\d/g)).toEqual(['1.1.0', '1.1.0', '1.0.0']);
    expect(await bump({ dir })).toMatchObject({ bumps: [], otherFiles: [] });
  });

  test('follows a version that a person raised, and takes a new plugin for a minor', async () => {
    expect(await bumped(history(LOCKSTEP, manifest({ version: '2.0.0' })))).toEqual(['legal 2.0.0']);
    const dir = history(LOCKSTEP, {
      ...manifest({ version: '0.1.0' }, 'fresh'),
      ...skillsAt('plugins/fresh/skills/a'),
    });
    expect(await bumped(dir)).toEqual(['fresh 1.1.0', 'legal 1.1.0', 'sales 1.1.0']);
  });

  test('refuses a file without a version, and a part of the repository', async () => {
    const dir = history({ ...LOCKSTEP, 'package-lock.json': '{}' }, EDIT);
    await expect(bump({ dir })).rejects.toThrow(/skillquay.yml:1:\d+: "package-lock.json" has no "version"/);
    await expect(bump({ dir: path.join(dir, 'plugins/sales') })).rejects.toThrow(/lockstep/);
  });
});

test('the changelog has new capabilities first, and follows a corrected level', async () => {
  const change = { ...EDIT, ...own('hooks/hooks.json', hooksJson('echo b')), ...skillsAt('plugins/sales/skills/plan') };
  const dir = history({ 'skillquay.yml': 'versions: { changelog: true }\n' }, change);
  await bump({ dir });
  await bump({ dir, names: ['sales'], major: true });
  expect(readTree(dir)['plugins/sales/CHANGELOG.md'].replace(/\d{4}-\d\d-\d\d/, 'DATE')).toBe(`# Changelog

## 2.0.0 - DATE

- New capability. Hook: \`PreToolUse (Bash): echo b\`
- Added the skill \`plan\`.
- Changed the skill \`forecast\`.
- Changed \`hooks/hooks.json\`.
`);
});

test('the changelog names no hidden skill, nor a file or a host that only it uses', async () => {
  const body = 'Run `${CLAUDE_PLUGIN_ROOT}/scripts/merger.sh`.\n';
  const dir = history(
    { 'skillquay.yml': 'hidden: [merger]\n', ...own('CHANGELOG.md', '# Changes\n') },
    {
      ...own('skills/merger/SKILL.md', skillMd({ name: 'merger', body })),
      ...own('scripts/merger.sh', '#!/bin/sh\ncurl https://merger.example.com\n'),
    },
  );
  await bump({ dir });
  const text = readTree(dir)['plugins/sales/CHANGELOG.md'];
  expect(text).toContain('- Changed internal files.');
  expect(text).not.toContain('merger');
});

test('versions.auto quiets the rules', async () => {
  const rules = async (base) => {
    const { findings } = await check({
      dir: history({ ...forecast('One.\n', 'version: 1.0.0\n'), ...base }, forecast('Two.\n', 'version: 1.0.0\n')),
      since: 'HEAD~',
    });
    return findings.filter(({ rule }) => rule.endsWith('version-unchanged')).map(({ help }) => help);
  };
  expect(await rules({})).toEqual([
    expect.stringContaining('skillquay bump'),
    expect.stringContaining('skillquay bump'),
  ]);
  expect(await rules({ 'skillquay.yml': 'versions: { auto: true }\n' })).toEqual([]);
});

test('the command says why, and exits with 1 for a problem', async () => {
  const cwd = history(manifest({ version: 'next' }, 'legal'), EDIT);
  expect(await skillquay(['bump', '--dry-run'], { cwd })).toMatchObject({
    status: 0,
    stdout: 'sales 1.0.0 → 1.0.1 (plugin, patch)\n  • Changed the skill forecast\n\nWould raise 1 version.\n',
  });
  writeFiles(cwd, { 'plugins/legal/@everyone.txt': 'x', ...own('@everyone.txt', 'x') });
  const { status, stdout } = await skillquay(['bump', '--format', 'markdown'], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/### Not bumped.*legal.*### Plugins.*`@everyone.txt`/s)]);
  expect((await skillquay(['bump', '--major', '--to', '1.0.0'], { cwd })).status).toBe(2);
});

test('a version that was rolled back or has a tag is not given again', async () => {
  const dir = history({}, manifest({ version: '1.0.1' }), manifest(), EDIT);
  expect(await bumped(dir, { dryRun: true })).toEqual(['sales 1.0.2']);
  git(dir, 'tag', 'sales--v1.0.2');
  git(dir, 'tag', 'legal--v1.0.3');
  expect([await bumped(dir), await bumped(dir)]).toEqual([['sales 1.0.3'], []]);
});

test('a version that is a number is a problem, and not a missing one', async () => {
  const dir = history(manifest({ version: 2 }), EDIT);
  expect(await bumped(dir)).toEqual([`sales: The version in ${MANIFEST} is not text`]);
});

test('a skill that states its version twice gets the new one in both places', async () => {
  const twice = (version) => skillMd({ more: `version: ${version}\nmetadata:\n  version: "${version}"\n` });
  const dir = history({ 'skills/notes/SKILL.md': twice('1.0.9') }, { 'skills/notes/more.md': 'x' });
  expect(await bumped(dir)).toEqual(['notes 1.0.10']);
  expect(readTree(dir)['skills/notes/SKILL.md']).toBe(twice('1.0.10'));
});

test.each(['hidden', 'exclude'])('a changelog does not name what left together with its line under %s', async (key) => {
  const secret = {
    ...own('skills/layoffs/SKILL.md', skillMd({ name: 'layoffs', body: 'Read [it](../../names.csv).\n' })),
    ...own('names.csv', 'x'),
    'skillquay.yml': `${key}: [plugins/sales/skills/layoffs]\n`,
  };
  const gone = Object.fromEntries(Object.keys(secret).map((file) => [file, null]));
  const dir = history({ ...secret, ...own('CHANGELOG.md', '# Changes\n') }, gone);
  await bumped(dir);
  expect(readTree(dir)['plugins/sales/CHANGELOG.md']).toMatch(/## 1.0.1 .*\n\n- Changed internal files.\n$/);
});

test.each([
  ['each for itself', {}, ['sales 1.1.0']],
  ['in lockstep', { 'skillquay.yml': 'versions: { lockstep: true }\n' }, ['legal 1.1.0', 'sales 1.1.0']],
])('a patch that is not committed becomes a minor once a skill is added, %s', async (_, config, lifted) => {
  const dir = history(config, EDIT);
  expect(await bumped(dir)).toContain('sales 1.0.1');
  writeFiles(dir, forecast('Round it.\n'));
  expect(await bumped(dir)).toEqual([]);
  writeFiles(dir, skillsAt('plugins/sales/skills/plan'));
  expect(await bumped(dir, { patch: true })).toEqual([]);
  expect(await bumped(dir)).toEqual(lifted);
  expect(await bumped(dir)).toEqual([]);
});

test.each([
  ['a list', '- First.\n', '- Added the skill `plan`.\n- Changed the skill `forecast`.\n'],
  [
    'sections',
    '### Added\n\n- First.\n',
    '### Added\n\n- The skill `plan`.\n\n### Changed\n\n- The skill `forecast`.\n',
  ],
])('a lifted version gains a line for the new skill, in a changelog with %s', async (_, old, notes) => {
  const dir = history(own('CHANGELOG.md', `# Changelog\n\n## 1.0.0\n\n${old}`), EDIT);
  const log = () => readTree(dir)['plugins/sales/CHANGELOG.md'];
  await bumped(dir);
  writeFiles(dir, skillsAt('plugins/sales/skills/plan'));
  await bumped(dir);
  expect(log()).toBe(`# Changelog\n\n## 1.1.0\n\n${notes}\n## 1.0.0\n\n${old}`);
  await bumped(dir, { names: ['sales'], major: true });
  expect(log()).toBe(`# Changelog\n\n## 2.0.0\n\n${notes}\n## 1.0.0\n\n${old}`);
});

test('it warns when a version leaves the range of a plugin that depends on it', async () => {
  const dir = history(manifest({ dependencies: [{ name: 'sales', version: '~1.0.0' }] }, 'legal'), EDIT);
  const warned = async (options) => (await bump({ dir, dryRun: true, ...options })).warnings;
  expect(await warned({})).toEqual([]);
  expect(await warned({ minor: true })).toMatchObject([
    { name: 'legal', message: expect.stringMatching(/sales at "~1.0.0".* 1.1.0.*no longer load/) },
  ]);
  git(dir, 'tag', 'sales--v1.0.0');
  const { status, stderr } = await skillquay(['bump', '--minor'], { cwd: dir });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/warning.*legal: .*keep\s+an\s+older/s)]);
});
