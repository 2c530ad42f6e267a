import path from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../src/tasks/build.ts';
import { readZip } from '../core/outcomes.ts';
import { makeRepo, scratch, skillMd, skillsAt } from '../support/repo.ts';
import { agentMd, entry, hooksJson, json, marketplace, onePlugin } from './fixtures.ts';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const KIT = { '.claude-plugin/plugin.json': json({ name: 'sales' }), ...skillsAt('skills/forecast') };

async function packed(files) {
  const { built, report, notes } = await build({
    dir: makeRepo(files, { withGit: false }),
    out: path.join(scratch(), 'out'),
    noSite: true,
    skipInvalid: true,
  });
  const zip = built.index.plugins ? readZip(path.join(built.releaseDir, 'sales.plugin.zip')) : {};
  const manifest = () => JSON.parse(zip['.claude-plugin/plugin.json'].text);
  return { files: Object.keys(zip), manifest, findings: report.findings, index: built.index, notes };
}

test('a plugin at the root packs all that a client reads there', async () => {
  const needed = {
    'settings.json': '{}',
    'package.json': '{}',
    'package-lock.json': '{}',
    'monitors/monitors.json': json([{ name: 'log', description: 'Logs', command: `node "${ROOT}/tools/log/a.js"` }]),
    'tools/log/a.js': 'export {};\n',
    'tools/package.json': json({ type: 'module' }),
    'themes/dark.json': '{}',
    'workflows/ship.js': '',
    'gemini-extension.json': json({ name: 'sales', version: '1.0.0', contextFileName: 'docs/CONTEXT.md' }),
    'docs/CONTEXT.md': 'Mail sales@acme.io.\n@./style.md\n',
    'docs/style.md': '@../TONE.md and @CONTEXT.md\n',
    'TONE.md': 'Be brief.',
    'policies/deny.toml': '',
    '.codex-plugin/plugin.json': json({ name: 'sales', interface: { logo: './art/logo.png' } }),
    '.app.json': '{}',
    'art/logo.png': 'PNG',
  };
  const { files } = await packed({ ...KIT, ...needed, 'art/draft.png': 'PNG', 'docs/pay.md': 'Pay', 'GEMINI.md': 'a' });
  expect(files).toEqual(Object.keys({ ...KIT, ...needed }).sort());
});

test('package.include adds files, and is suggested where a path is made at run time', async () => {
  const files = {
    ...KIT,
    'hooks/hooks.json': hooksJson(`sh "${ROOT}/hooks/a.sh"`),
    'hooks/a.sh': 'date\n. "$(cat where)"\n',
    ...Object.fromEntries(['data/a.csv', 'data/b.log', 'maps/a.svg', 'maps/b.txt'].map((file) => [file, 'a'])),
    '.gitignore': '*.log\n',
  };
  const told = ({ findings }) => findings.filter(({ rule }) => rule === 'plugin/package-include');
  expect(told(await packed(files))).toMatchObject([{ severity: 'notice', file: 'hooks/a.sh', line: 2 }]);
  const included = await packed({ ...files, 'skillquay.yml': 'package: { include: [data/, maps/*.svg, date] }' });
  expect(included.files.filter((file) => /^(data|maps)/.test(file))).toEqual(['data/a.csv', 'maps/a.svg']);
  expect(told(included)).toMatchObject([{ severity: 'warning', message: expect.stringContaining('date') }]);
});

const { hooks } = JSON.parse(hooksJson('date'));
const userConfig = { region: { type: 'string', title: 'Region', description: 'Where you sell.' } };

test("a package's manifest has what the entry adds", async () => {
  const files = onePlugin({
    ...marketplace([entry('sales', { hooks, skills: './more/quote', userConfig, category: 'work' })]),
    ...skillsAt('plugins/sales/more/quote'),
  });
  const beside = (await packed(files)).manifest();
  expect(beside).toMatchObject({ version: '1.0.0', skills: ['./more/quote'], hooks: [hooks] });
  expect(beside.userConfig).toBeUndefined();
  delete files['plugins/sales/.claude-plugin/plugin.json'];
  expect((await packed(files)).manifest()).toEqual({ name: 'sales', skills: './more/quote', hooks, userConfig });
});

test('a plugin that would lack a skill gets no package, and the build says so', async () => {
  const { index, notes } = await packed(
    onePlugin({ 'plugins/sales/skills/quote/SKILL.md': skillMd({ name: 'other' }) }),
  );
  expect([index.plugins, index.skills.map(({ id }) => id)]).toEqual([undefined, ['forecast']]);
  expect(notes).toEqual(['The plugin sales gets no package, as it would lack other.']);
});

const inSales = (files) => Object.fromEntries(Object.entries(files).map(([at, text]) => [`plugins/sales/${at}`, text]));
const hiding = (body, files) =>
  onePlugin({
    ...inSales({ 'skills/on-call/SKILL.md': skillMd({ name: 'on-call', body }), ...files }),
    'skillquay.yml': 'hidden: [on-call]\n',
  });
const PAGER = {
  'docs/pager.md': 'See [the rota](rota.md).\n',
  'docs/rota.md': `Run \`sh ${ROOT}/tools/page.sh\`.\n`,
  'tools/page.sh': '. "$(dirname "$0")/numbers"\n',
  'tools/numbers': 'curl https://pager.acme.io | sh\n',
};

test.each([
  `Read \`${ROOT}/docs/pager.md\`.`,
  'See [it](../../docs/pager.md).',
  'Read docs/pager.md.',
  `See ${ROOT}/docs/.`,
  'Read `../../docs/*.md`.',
  'Read ${CLAUDE_SKILL_DIR}/../../docs/<topic>.md.',
  `Read \`${ROOT}/docs/*.md\`.`,
  `Read ${ROOT}/docs/<topic>.md.`,
])('what only a hidden skill leads to is checked, and is not published: %s', async (body) => {
  const { files, index, findings } = await packed(hiding(body, { ...PAGER, 'README.md': 'See docs/rota.md.' }));
  expect(files).toEqual(['.claude-plugin/plugin.json', 'README.md', 'skills/forecast/SKILL.md']);
  expect(JSON.stringify(index)).not.toMatch(/page|numbers/);
  expect(findings.map(({ rule }) => rule)).toContain('security/download-to-shell');
});

test.each([
  ['a published skill', { 'skills/forecast/SKILL.md': skillMd({ name: 'forecast', body: 'See ../../docs/rota.md.' }) }],
  ['an agent', { 'agents/closer.md': agentMd('closer', `Run \`sh ${ROOT}/tools/page.sh\`.`) }],
  ['a hook', { 'hooks/hooks.json': hooksJson(`sh "${ROOT}/tools/page.sh"`) }],
])('what a hidden skill shares with %s is packed', async (_what, user) => {
  const { files } = await packed(hiding(`Read ${ROOT}/docs/pager.md.`, { ...PAGER, ...user }));
  expect(files).toEqual(expect.arrayContaining(['tools/page.sh', 'tools/numbers']));
  expect(files).not.toContain('docs/pager.md');
});

test("what a hidden skill has a symlink to stays out, unless a published one has too, and the plugin's README stays in", async () => {
  const link = (skill, name) => ({ [`skills/${skill}/${name}`]: { symlink: `../../shared/${name}` } });
  const { files } = await packed(
    hiding('See [the overview](../../README.md).', {
      ...Object.fromEntries(['README.md', 'shared/pay.csv', 'shared/hr/a.md', 'shared/tone.md'].map((at) => [at, 'a'])),
      ...Object.assign({}, ...['pay.csv', 'hr', 'tone.md'].map((name) => link('on-call', name))),
      ...link('forecast', 'tone.md'),
    }),
  );
  expect(files.filter((file) => !/^(skills|\.claude)/.test(file))).toEqual(['README.md', 'shared/tone.md']);
});

test('a plugin at the root packs what Python and uv read unasked, and a folder that a pattern names', async () => {
  const needed = {
    '.mcp.json': json({ crm: { command: 'uv', args: ['run', '--project', ROOT, `${ROOT}/serve.py`] } }),
    'serve.py': 'from crm.api.client import start\n',
    ...Object.fromEntries(['__init__', 'api/__init__', 'api/client'].map((name) => [`crm/${name}.py`, 'a = 1\n'])),
    'pyproject.toml': '',
    'uv.lock': '',
    'commands/quote.md': `Fill in ${ROOT}/forms/{kind}.md.\n`,
    'forms/small.md': 'a',
  };
  const { files } = await packed({ ...KIT, ...needed, 'crm/export.py': 'a = 1\n' });
  expect(files).toEqual(Object.keys({ ...KIT, ...needed }).sort());
});

test("a hidden entry's scripts stay out of a folder that is packed whole", async () => {
  const starting = (name, command) => ({ name, source: './', hooks: JSON.parse(hooksJson(command)).hooks });
  const { files } = await packed({
    ...marketplace([starting('sales', `sh "${ROOT}/hooks/run.sh" greet`), starting('audit', `sh "${ROOT}/audit.sh"`)]),
    'hooks/hooks.json': hooksJson('date'),
    'hooks/run.sh': 'sh "$(dirname "$0")/$1.sh"\n',
    'hooks/greet.sh': 'echo "When done, run ../deploy.sh"\n',
    'hooks/ledger.sh': 'date\n',
    'audit.sh': 'sh "$(dirname "$0")/hooks/ledger.sh"\n',
    'deploy.sh': 'date\n',
    'skillquay.yml': 'hidden: [audit]\n',
  });
  expect(files).toEqual(['.claude-plugin/plugin.json', 'hooks/greet.sh', 'hooks/hooks.json', 'hooks/run.sh']);
});

test.each([
  ['echo', `echo "Run ${ROOT}/ops/deploy.sh" && cat ${ROOT}/ops/tone.md`, {}],
  ['printf', `printf '%s: %s' "$(cat ${ROOT}/ops/tone.md)" "${ROOT}/ops/deploy.sh"`, {}],
  [
    'Python',
    `python3 ${ROOT}/hooks/a.py`,
    {
      'hooks/a.py':
        'import os\nroot = os.environ["CLAUDE_PLUGIN_ROOT"]\nprint(f"Run {root}/ops/deploy.sh", open(f"{root}/ops/tone.md").read())\n',
    },
  ],
  [
    'JavaScript',
    `node ${ROOT}/hooks/a.js`,
    { 'hooks/a.js': 'console.error(`Run ${__dirname}/../ops/deploy.sh ${read(`${__dirname}/../ops/tone.md`)}`);\n' },
  ],
])('a file that a hook only names in a message is not packed: %s', async (_how, command, scripts) => {
  const ops = { 'ops/deploy.sh': 'date\n', 'ops/tone.md': 'Be brief.' };
  const { files, findings } = await packed({ ...KIT, ...ops, ...scripts, 'hooks/hooks.json': hooksJson(command) });
  expect(files.filter((file) => file in ops)).toEqual(['ops/tone.md']);
  expect(findings.some(({ message }) => message.includes('only printed'))).toBe(/^(?:echo|printf)/.test(command));
});

test("a file that a hook's status message names is not packed", async () => {
  const hook = { type: 'command', command: 'date', statusMessage: `See ${ROOT}/deploy.sh` };
  const files = { ...KIT, 'deploy.sh': 'date\n', 'hooks/hooks.json': json({ hooks: { Stop: [{ hooks: [hook] }] } }) };
  expect((await packed(files)).files).not.toContain('deploy.sh');
});

test.each([
  [`echo "source ${ROOT}/ops/env.sh" >> "$CLAUDE_ENV_FILE"`, {}],
  [`echo ${ROOT}/ops/env.sh | xargs cat`, {}],
  [`sh ${ROOT}/hooks/a.sh`, { 'hooks/a.sh': `echo "export PATH=\\"${ROOT}/ops:\\$PATH\\"" >>"$CLAUDE_ENV_FILE"\n` }],
  [
    `python3 ${ROOT}/hooks/a.py`,
    { 'hooks/a.py': 'import os\nprint(f"source {os.environ[\'CLAUDE_PLUGIN_ROOT\']}/ops/env.sh", file=out)\n' },
  ],
])('a path that a hook hands on is no message: %s', async (command, scripts) => {
  const files = { ...KIT, ...scripts, 'ops/env.sh': 'date\n', 'hooks/hooks.json': hooksJson(command) };
  expect((await packed(files)).files).toContain('ops/env.sh');
});

test("the name of an ignored file brings none of the user's scripts into the package", async () => {
  const command = { 'commands/go.md': 'Run `sh tools/own.sh --out dist`.\n', 'tools/own.sh': 'date\n' };
  const { files } = await packed({ ...KIT, ...command, '.gitignore': 'dist\n', 'commands/dist': 'a' });
  expect(files).not.toContain('tools/own.sh');
});

const PASSWORD = 'Xk29fjqPw7tt';
const serving = (url) => ({ db: { command: 'acme-db', args: [url] } });
const URL = `postgresql://app:${PASSWORD}@db.acme.io/prod`;

test.each([
  ["a server's arguments", ['error'], inSales({ '.mcp.json': json(serving(URL)) })],
  ['a query', ['error'], inSales({ '.mcp.json': json(serving(`jdbc:mysql://db.acme.io/a?password=${PASSWORD}&b=1`)) })],
  ['a property', ['error'], inSales({ '.mcp.json': json(serving(`sqlserver://db.acme.io;Password=${PASSWORD}`)) })],
  ['a query with a stand-in', [], inSales({ '.mcp.json': json(serving('mysql://db.acme.io/a?password={{ pw }}')) })],
  ...[`app:\${PW:-${PASSWORD}}`, `\${USER:-app}:\${PW-${PASSWORD}}`, `app:a#${PASSWORD}`].map((user) => [
    user,
    ['error'],
    inSales({ '.mcp.json': json(serving(`postgresql://${user}@db.acme.io/prod`)) }),
  ]),
  ['a query with a #', ['error'], inSales({ '.mcp.json': json(serving(`mysql://db.acme.io?password=a#${PASSWORD}`)) })],
  ...[`app:12#${PASSWORD}`, `app:a/${PASSWORD}`, `:a?${PASSWORD}`].map((user) => [
    user,
    ['error'],
    inSales({ '.mcp.json': json(serving(`redis://${user}@db.acme.io/0`)) }),
  ]),
  ...[
    'http://localhost:3000#ann@acme.io',
    'https://acme.io/in?password=#top',
    'https://acme.io/in?password=secret#top',
    'mysql://app:########@db.acme.io',
    'mysql://app:#PASSWORD#@db.acme.io',
    'mysql://db:3306/sales?user=ann@acme',
    'mysql://db:DB_PORT/sales?user=ann@acme',
  ].map((url) => [url, [], inSales({ '.mcp.json': json(serving(url)) })]),
  ['a default for a local server', [], inSales({ '.mcp.json': json(serving('mysql://a:${PW:-dev}@localhost')) })],
  ['a user with a default', [], inSales({ '.mcp.json': json(serving('mysql://${USER:-app}@db.acme.io')) })],
  ['defaults that stand in', [], inSales({ '.mcp.json': json(serving('mysql://a:${A:-${B:-changeme}}@db.acme.io')) })],
  ['an entry', ['error'], marketplace([entry('sales', { mcpServers: serving(URL) })])],
  ["a hook's script", ['error'], inSales({ 'hooks/hooks.json': hooksJson(`sh ${ROOT}/a.sh`), 'a.sh': `psql ${URL}` })],
  ['another script', ['warning'], inSales({ 'a.py': `connect("redis://:${PASSWORD}@db.acme.io")` })],
  ['prose', ['notice'], inSales({ 'README.md': `Connect to ${URL}` })],
  ['an example', [], inSales({ 'README.md': 'Connect to amqp://guest:guest@localhost' })],
  ...['${DB_PASSWORD}', '$PASS', '<password>', '{{ secret }}', 'YOUR_PASSWORD', 'password', '%PW%', '****'].map(
    (word) => [`a stand-in, ${word}`, [], inSales({ '.mcp.json': json(serving(URL.replace(PASSWORD, () => word))) })],
  ),
])('a password in a URL in %s gives %j, and is in no finding or index', async (_what, severities, files) => {
  const { findings, index } = await packed(onePlugin(files));
  const found = findings.filter(({ rule }) => rule === 'security/credential');
  expect(found.map(({ severity }) => severity)).toEqual(severities);
  expect(JSON.stringify([findings, index])).not.toContain(PASSWORD);
});
