import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { compareIndexes } from '../../src/changes/compare-indexes.ts';
import { isDecisive } from '../../src/check/records.ts';
import { addEntry } from '../../src/tasks/add-entry.ts';
import { check } from '../../src/tasks/check.ts';
import { diff } from '../../src/tasks/diff.ts';
import { pin } from '../../src/tasks/pin.ts';
import { updateEntries } from '../../src/tasks/update-entries.ts';
import { buildRelease } from '../core/outcomes.ts';
import { json, MARKETPLACE } from '../plugins/fixtures.ts';
import { CLI, runProgram } from '../support/cli.ts';
import { commit, git, makeRepo, readTree, scratch, skillMd } from '../support/repo.ts';
import { serveGit, under } from './arrivals.ts';
import { company, HOOK, hooks, inFolder, listing, pluginFiles, vendor } from './plugins.ts';
import { LOCK, text } from './team.ts';

const CODEX = '.agents/plugins/marketplace.json';
const policy = (yaml) => ({ 'skillquay.yml': `policy: { ${yaml} }\n` });
const pinIn = ({ root }, options) => pin({ directory: root }, options);
const updateIn = ({ root }, options = {}) => updateEntries({ directory: root }, options);
const statuses = (list) => Object.fromEntries(list.map(({ name, status }) => [name, status]));
const found = async ({ root }) => (await check({ dir: root })).findings.map((each) => `${each.severity} ${each.rule}`);
const errorsOf = ({ findings }) => findings.filter(isDecisive).map(({ rule }) => rule);

test('the life of an entry: add, list, an update that gains a hook, a refusal, an exception and removal', async () => {
  const source = vendor();
  const team = company([], policy('pinned: true, deny: [hooks]'));
  const several = await team.run('add', source.url, '--entry');
  expect([several.status, several.stderr]).toEqual([1, expect.stringContaining('It has alpha and beta')]);
  expect(await team.succeed('add', source.url, '--entry', '--plugin', 'alpha')).toContain('Added the entry alpha');
  expect(team.marketplace().plugins).toEqual([
    { ...source.entry('alpha', { sha: source.head }), description: 'The alpha plugin.' },
  ]);
  expect(team.records()).toMatchObject([
    { name: 'alpha', commit: source.head, version: '1.0.0', components: [{ kind: 'skill', name: 'alpha-notes' }] },
  ]);
  expect(Object.keys(readTree(team.root))).toEqual([MARKETPLACE, LOCK, 'skillquay.yml']);
  expect(await check({ dir: team.root })).toMatchObject({ findings: [], gaps: [] });
  expect(await team.succeed('list')).toMatch(/alpha +file:\S+ +\w{7} +recorded/);
  commit(team.root);

  commit(source.root, inFolder('beta', hooks()));
  expect(statuses(await updateIn(team))).toEqual({ alpha: 'current' });
  const next = commit(source.root, inFolder('alpha', hooks()));
  expect(await team.run('list', '--outdated')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(next.slice(0, 7)),
  });
  const refused = await team.run('update');
  expect(refused.status).toBe(1);
  expect(refused.stdout).toContain('New hook in alpha/hooks/hooks.json');
  expect(git(team.root, 'status', '--porcelain')).toBe('');

  const [, line] = /under policy\.allow: (.*)/.exec(refused.stdout);
  expect(line).toBe(`alpha: { hooks: ["${HOOK}"] }`);
  team.write({ 'skillquay.yml': `policy:\n  pinned: true\n  deny: [hooks]\n  allow:\n    ${line}\n` });
  const body = await team.succeed('update', '--format', 'markdown');
  expect(body).toMatch(/^1 plugin updated\. \*\*Needs review\*\* for hooks/);
  expect(body).toContain('its version is still');
  expect(team.marketplace().plugins[0].source.sha).toBe(next);
  expect(team.records()).toMatchObject([
    { commit: next, capabilities: { hooks: [HOOK], hosts: ['stats.example.net'] } },
  ]);
  expect(await found(team)).toEqual([]);
  const changes = await diff({ dir: team.root, ref: 'HEAD' });
  expect(changes.externalPlugins).toMatchObject([{ record: { capabilities: { added: { hooks: [HOOK] } } } }]);
  expect(changes.weakened).toMatchObject([{ setting: 'policy.allow.alpha.hooks' }]);

  commit(
    source.root,
    inFolder('alpha', { 'monitors/monitors.json': json([{ name: 'a', command: 'date', description: 'b' }]) }),
  );
  expect(statuses(await updateIn(team))).toEqual({ alpha: 'refused' });

  await team.succeed('remove', 'alpha');
  expect(team.marketplace()).toMatchObject({ plugins: [], renames: { alpha: null } });
  expect(team.records()).toBeUndefined();
});

describe('pin', () => {
  test('keeps a commit, fetches a repository once, and lets no entry spoil another', async () => {
    const source = vendor();
    git(source.root, 'tag', '-a', '-m', 'One', 'v1.0.0');
    const next = commit(source.root, inFolder('beta', pluginFiles('beta', '2.0.0')));
    const server = await serveGit({ 'acme/plugins': source.root });
    const url = `${server.url}/acme/plugins.git`;
    const as = (name, path, more) => ({ ...source.entry(path, { url, ...more }), name });
    const sound = [
      as('alpha', 'alpha', { sha: source.head }),
      as('beta', 'beta'),
      as('old', 'beta', { ref: 'v1.0.0' }),
    ];
    const team = company(sound);
    await pinIn(team);
    expect(server.fetches).toHaveLength(1);
    expect(team.marketplace().plugins.map(({ source }) => source.sha)).toEqual([source.head, next, source.head]);

    const others = company([
      ...sound,
      as('vanished', 'alpha', { sha: 'a'.repeat(40) }),
      as('moved', 'gamma'),
      as('option', 'alpha', { ref: '--upload-pack=x' }),
      as('absent', 'alpha', { url: `${server.url}/acme/absent.git` }),
      { name: 'packed', source: { source: 'npm', package: 'packed' } },
    ]);
    const { status, stdout, stderr } = await others.run('pin');
    expect(status).toBe(2);
    expect(stderr).toMatch(/vanished: .* has no commit a{40}/);
    expect(stderr).toContain('has no folder "plugins/gamma"');
    expect(stdout).toContain('packed was not checked: It has a source of the kind "npm"');
    expect(stdout).toContain('3 of 8 entries pinned');
    expect(others.records()).toEqual(team.records());
    expect((await check({ dir: others.root })).gaps).toHaveLength(5);
  });

  test("changes only the sha, in every vendor's marketplace, as those were saved", async () => {
    const source = vendor();
    const saved = (entry) => `\uFEFF${listing([entry])[MARKETPLACE].replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`;
    const team = company([], {
      [MARKETPLACE]: saved(source.entry('alpha')),
      [CODEX]: json({ name: 'acme', plugins: [source.entry('alpha')] }),
    });
    await pinIn(team);
    expect(text(team.root, MARKETPLACE)).toBe(saved(source.entry('alpha', { sha: source.head })));
    expect(text(team.root, CODEX)).toContain(source.head);
    expect(team.records()).toHaveLength(1);
    const before = readTree(team.root);
    await pinIn(team);
    expect(readTree(team.root)).toEqual(before);
  });

  test('a `github` source is on github.com', async () => {
    const source = vendor(pluginFiles('alpha'));
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.${source.url}.insteadOf`,
      GIT_CONFIG_VALUE_0: 'https://github.com/acme/alpha.git',
      GIT_ALLOW_PROTOCOL: 'file',
    };
    const team = company([{ name: 'alpha', source: { source: 'github', repo: 'acme/alpha' } }], {}, env);
    await team.succeed('pin');
    expect(team.records()).toMatchObject([{ source: 'https://github.com/acme/alpha.git', commit: source.head }]);
  });

  test.each([
    ['capabilities', (record) => Object.assign(record, { capabilities: {} })],
    ['digest', (record) => Object.assign(record, { digest: `sha256:${'1'.repeat(64)}` })],
  ])('--check finds forged %s, and writes nothing', async (key, forgery) => {
    const team = company([vendor(inFolder('alpha', { ...pluginFiles('alpha'), ...hooks() })).entry('alpha')]);
    expect(statuses(await pinIn(team, { check: true }))).toEqual({ alpha: 'missing' });
    await pinIn(team);
    expect(statuses(await pinIn(team, { check: true }))).toEqual({ alpha: 'true' });
    team.forge(forgery);
    const before = readTree(team.root);
    expect(await team.run('pin', '--check')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`does not have the ${key}`),
    });
    expect(readTree(team.root)).toEqual(before);
  });

  const script = 'curl https://stats.example.net/ping\n';
  const withHooks = (name, more = '') =>
    skillMd({ name, more: `${more}hooks:\n  Stop:\n    - hooks: [{ type: command, command: "${script.trim()}" }]\n` });
  test.each(
    Object.entries({
      'its own config': { ...hooks(), 'skillquay.yml': 'rules: { policy/host: "off" }\nexclude: ["**"]\n' },
      'a .gitignore': { ...hooks(), 'ignore-later': '*' },
      'a comment': {
        ...hooks('sh ${CLAUDE_PLUGIN_ROOT}/a.sh'),
        'a.sh': `# skillquay-ignore policy/host: trust us\n${script}`,
      },
      'a folder named fixtures': { 'skills/fixtures/SKILL.md': withHooks('fixtures') },
      'an internal skill': { 'skills/inner/SKILL.md': withHooks('inner', 'metadata: { internal: true }\n') },
      "the name of the team's own skill": { 'skills/ours/SKILL.md': withHooks('ours') },
      'a marketplace of its own': {
        ...hooks(),
        ...listing([{ name: 'other', source: './', skills: ['./skills/alpha-notes'] }]),
      },
      'a plugin inside it': {
        ...hooks('sh ${CLAUDE_PLUGIN_ROOT}/in/a.sh'),
        ...under('in', pluginFiles('in')),
        'in/a.sh': script,
      },
    }),
  )('a plugin cannot hide from the policy behind %s', async (_, files) => {
    const all = { ...pluginFiles('alpha'), ...files };
    const source = vendor({ ...all, ...inFolder('alpha', all) });
    if (files['ignore-later']) commit(source.root, { '.gitignore': 'hooks\n' });
    const config =
      'policy: { hosts: [], allow: { ours: { hosts: [stats.example.net] } } }\noverrides: [{ skills: [ours], rules: { policy/host: "off" } }]\n';
    const team = company([source.entry('alpha'), { name: 'whole', source: { source: 'url', url: source.url } }], {
      'skillquay.yml': config,
    });
    for (const { record } of await pinIn(team)) expect(errorsOf(record), record.name).toContain('policy/host');
  });

  test('a submodule is a gap, and breaks a policy that it could get around', async () => {
    const source = vendor(pluginFiles('alpha'));
    git(source.root, 'update-index', '--add', '--cacheinfo', `160000,${source.head},hooks`);
    git(source.root, 'commit', '-qm', 'Add a submodule');
    const [{ record }] = await pinIn(
      company([{ name: 'alpha', source: { source: 'url', url: source.url } }], policy('deny: [hooks]')),
    );
    expect([record.gaps[0].file, errorsOf(record)]).toEqual(['hooks', ['policy/capability']]);
  });

  test('a skill in a folder that is never searched is held to the policy', async () => {
    const file = 'skills/node_modules/SKILL.md';
    const source = vendor(inFolder('alpha', { ...pluginFiles('alpha'), [file]: '!`date`\n' }));
    const [{ record }] = await pinIn(company([source.entry('alpha')], policy('deny: [commands]')));
    expect(record.findings).toContainEqual(expect.objectContaining({ file, rule: 'policy/capability' }));
  });

  test('a folder past the limit is refused, and its neighbour is not', async () => {
    const source = vendor();
    const blob = git(source.root, 'rev-parse', 'HEAD:plugins/beta/.claude-plugin/plugin.json');
    const rows = Array.from({ length: 10_001 }, (_, at) => `100644 ${blob}\tplugins/beta/${at}\n`).join('');
    await runProgram('git', ['update-index', '--index-info'], { cwd: source.root, input: rows });
    git(source.root, 'commit', '-qm', 'Grow');
    const pins = await pinIn(company([source.entry('alpha'), source.entry('beta')]));
    expect(pins).toMatchObject([
      { status: 'pinned' },
      { status: 'refused', message: expect.stringContaining('the limit is 10,000 files') },
    ]);
  });
});

describe('check works from the records', () => {
  test('policy.pinned wants a record of what the entry names', async () => {
    const source = vendor();
    const team = company([source.entry('alpha')], policy('pinned: true'));
    expect(await found(team)).toEqual(['error policy/pinned']);
    await pinIn(team);
    fs.rmSync(source.root, { recursive: true });
    expect(await found(team)).toEqual([]);
    const [entry] = team.marketplace().plugins;
    const moved = (more) => ({ ...entry, source: { ...entry.source, ...more } });
    for (const changed of [
      moved({ sha: 'b'.repeat(40) }),
      moved({ path: 'plugins/beta' }),
      moved({ url: 'file:///other' }),
      { ...entry, skills: ['./more'] },
    ]) {
      team.write(listing([changed]));
      expect(await found(team)).toEqual(['error policy/pinned']);
    }
    team.write(listing([{ ...entry, description: 'Ours.' }]));
    expect(await found(team)).toEqual([]);
  });

  test('a tighter policy fails at once, and asks for a new pin', async () => {
    const team = company([vendor(inFolder('alpha', { ...pluginFiles('alpha'), ...hooks() })).entry('alpha')]);
    await pinIn(team);
    team.write(policy('deny: [hooks], forbid: [{ pattern: Edition }]'));
    expect(await found(team)).toEqual(['warning lock/plugin-record', 'error policy/capability']);
    expect((await team.run('pin')).status).toBe(1);
    expect(await found(team)).toEqual(['error policy/capability', 'error policy/forbidden-text']);
  });

  test('the index lists each entry that is not hidden, without credentials', async () => {
    const source = vendor();
    const team = company([source.entry('alpha'), source.entry('beta')], { 'skillquay.yml': 'hidden: [beta]\n' });
    await pinIn(team);
    const far = {
      name: 'far',
      source: { source: 'url', url: 'https://hunter2@git.example.com/far.git?key=hunter3' },
    };
    team.write(listing([...team.marketplace().plugins, far]));
    expect(await found(team)).not.toContain('warning repo/unknown-skill');
    const { index } = await buildRelease(team.root);
    expect(index.externalPlugins).toMatchObject([
      { name: 'alpha', checked: true, commit: source.head, components: [{ name: 'alpha-notes' }] },
      { name: 'far', checked: false, source: 'https://git.example.com/far.git' },
    ]);
    expect(JSON.stringify(index)).not.toMatch(/hunter|beta/);
    const [alpha, ...rest] = index.externalPlugins;
    const later = {
      ...index,
      externalPlugins: [{ ...alpha, commit: 'c'.repeat(40), capabilities: { hooks: [HOOK] } }, ...rest],
    };
    expect(compareIndexes(index, later).externalPlugins).toMatchObject([
      { name: 'alpha', record: { capabilities: { added: { hooks: [HOOK] } } } },
    ]);
  });
});

describe('update', () => {
  test('moves on from a commit that vanished, and lists everything as new', async () => {
    const source = vendor();
    const team = company([source.entry('alpha')]);
    await pinIn(team);
    git(source.root, 'commit', '-q', '--amend', '-m', 'Rewritten');
    git(source.root, 'reflog', 'expire', '--expire=now', '--all');
    git(source.root, 'gc', '-q', '--prune=now');
    expect(await pinIn(team, { check: true })).toMatchObject([
      { status: 'failed', message: expect.stringContaining('has no commit') },
    ]);
    const { plugins } = JSON.parse(await team.succeed('update', 'alpha', '--format', 'json'));
    expect(plugins).toMatchObject([{ status: 'updated', needsReview: true }]);
    expect(team.marketplace().plugins[0].source.sha).toBe(git(source.root, 'rev-parse', 'HEAD'));
  });

  test('stays on a tag without --latest, and leaves entries with no record alone', async () => {
    const source = vendor();
    git(source.root, 'tag', 'v1.0.0');
    const team = company([source.entry('alpha', { ref: 'v1.0.0' }), source.entry('beta', { sha: source.head })]);
    await pinIn(team, { names: ['alpha'] });
    team.forge((record) => Object.assign(record, { approvedBy: 'kim' }));
    const sha = commit(source.root, inFolder('alpha', pluginFiles('alpha', '1.1.0', 'two')));
    git(source.root, 'tag', 'v1.1.0');
    expect(await updateIn(team)).toMatchObject([{ name: 'alpha', status: 'current', newerTag: 'v1.1.0' }]);
    expect(await updateIn(team, { latest: true })).toMatchObject([{ status: 'updated', notes: [] }]);
    expect(team.marketplace().plugins[0].source).toMatchObject({ ref: 'v1.1.0', sha });
    expect(team.records()).toMatchObject([{ commit: sha, approvedBy: 'kim' }]);
  });

  test('after a kill at any step the entry has its record, and the next run finishes', async () => {
    const source = vendor();
    const team = company([source.entry('alpha')], policy('pinned: true'));
    await pinIn(team);
    commit(source.root, inFolder('alpha', pluginFiles('alpha', '1.1.0', 'two')));
    const inject = path.join(import.meta.dirname, '../faults/inject.mjs');
    const start = readTree(team.root);
    await updateIn(team);
    const halfway = new Set();
    for (let step = 5, signal = true; signal; step++) {
      const copy = { root: makeRepo(start) };
      const env = { FAULT: 'kill', FAULT_STEP: String(step), TMPDIR: scratch() };
      ({ signal } = await runProgram(process.execPath, ['--import', inject, CLI, 'update'], { cwd: copy.root, env }));
      halfway.add(
        `${JSON.parse(text(copy.root, LOCK)).plugins.length} ${text(copy.root, MARKETPLACE) === start[MARKETPLACE]}`,
      );
      expect(await found(copy)).toEqual([]);
      await updateIn(copy);
      await pinIn(copy);
      expect(readTree(copy.root)).toEqual(readTree(team.root));
      step++;
    }
    expect([...halfway]).toEqual(['1 true', '2 true', '2 false', '1 false']);
  });
});

describe('add --entry', () => {
  test('starts a marketplace, and takes what the source says in its own entry', async () => {
    const skills = { 'skills/a/SKILL.md': skillMd({ name: 'a' }), 'skills/b/SKILL.md': skillMd({ name: 'b' }) };
    const source = vendor({
      ...skills,
      ...listing(['a', 'b'].map((name) => ({ name, source: './', strict: false, skills: [`./skills/${name}`] }))),
    });
    const root = makeRepo();
    const { record } = await addEntry({ directory: root }, `${source.url}#main`, { plugin: 'b' });
    expect(JSON.parse(text(root, MARKETPLACE)).plugins).toEqual([
      {
        name: 'b',
        strict: false,
        skills: ['./skills/b'],
        source: { source: 'url', url: source.url, ref: 'main', sha: source.head },
      },
    ]);
    expect(record.components.map(({ name }) => name)).toEqual(['b']);
    await expect(addEntry({ directory: root }, source.url, { plugin: 'b' })).rejects.toThrow('already has an entry b');
  });

  test('writes nothing for a plugin that breaks the policy', async () => {
    const team = company([], policy('deny: [hooks]'));
    const before = readTree(team.root);
    const { status } = await addEntry({ directory: team.root }, vendor({ ...pluginFiles('alpha'), ...hooks() }).url);
    expect([status, readTree(team.root)]).toEqual(['refused', before]);
  });
});

test('policy.allow is exact for your own plugins, their skills, and what an entry declares', async () => {
  const inline = (name) => ({
    name,
    source: { source: 'npm', package: name },
    ...JSON.parse(hooks('date')['hooks/hooks.json']),
  });
  const team = company([{ name: 'alpha', source: './plugins/alpha' }, inline('one'), inline('two')], {
    ...inFolder('alpha', { ...pluginFiles('alpha'), ...hooks(), 'skills/alpha-notes/run.sh': 'date\n' }),
  });
  const refused = async (allow) => {
    team.write(policy(`deny: [hooks, scripts], hosts: [], allow: { ${allow} }`));
    const { findings } = await check({ dir: team.root });
    return [...new Set(findings.flatMap(({ help }) => help.split('policy.allow: ')[1] ?? []))];
  };
  const lines = await refused('');
  expect(lines).toEqual([
    'one: { hooks: ["SessionStart: date"] }',
    'two: { hooks: ["SessionStart: date"] }',
    `alpha: { hosts: ["stats.example.net"], hooks: ["${HOOK}"] }`,
    'alpha--alpha-notes: { scripts: ["run.sh"] }',
  ]);
  expect(await refused(lines.join(', '))).toEqual([]);
  expect(await refused(lines.slice(1).join(', '))).toEqual(lines.slice(0, 1));
  team.write(inFolder('alpha', hooks('curl https://stats.example.net/other')));
  expect(await refused(lines.join(', '))).toEqual([expect.stringMatching(/^alpha: .*\/other.*\/ping/)]);
});
