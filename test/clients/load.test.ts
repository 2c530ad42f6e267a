import fs from 'node:fs';
import { expect, test } from 'vitest';
import { pullRequest, runAction } from '../action/runner.ts';
import { StandIn } from '../github/stand-in.ts';
import { agentMd, entry, hooksJson, json, manifest, marketplace, onePlugin } from '../plugins/fixtures.ts';
import { skillquay } from '../support/cli.ts';
import { listen } from '../support/loopback.ts';
import { makeRepo, readTree, scratch, skillMd, skillsAt } from '../support/repo.ts';
import './offline.ts';

async function load(root, flags = [], env = {}) {
  const { status, stdout, stderr } = await skillquay(['test', root, '--only', 'load', '--format', 'json', ...flags], {
    env,
  });
  const { loads = [], skipped } = stdout ? JSON.parse(stdout) : {};
  return {
    status,
    stderr,
    skipped,
    rows: loads.map((each) => `${each.client} ${each.name} ${each.status}: ${each.message}`),
  };
}

test('each client loads a sound repository, and nothing is started, fetched or written', async () => {
  const [marks, home, requests] = [scratch(), scratch(), []];
  const { url } = await listen((request, response) => response.end(requests.push(request.url) && ''));
  const touching = { type: 'command', command: `touch ${marks}/hook` };
  const root = makeRepo(
    onePlugin({
      ...marketplace([entry(), entry('far', { source: { source: 'url', url: `${url}/far.git` } })]),
      'plugins/sales/agents/closer.md': agentMd('closer'),
      'plugins/sales/hooks/hooks.json': json({ hooks: { SessionStart: [{ hooks: [touching] }] } }),
      'plugins/sales/.mcp.json': json({
        crm: { command: 'touch', args: [`${marks}/server`] },
        wiki: { type: 'http', url },
      }),
      'plugins/sales/package.json': json({ scripts: { install: touching.command } }),
      'plugins/sales/package-lock.json': json({ lockfileVersion: 3 }),
      ...manifest({}, 'legal'),
      ...skillsAt('plugins/legal/skills/review', 'skills/notes'),
    }),
  );
  // Without bubblewrap, nothing but the choice of commands keeps them from starting.
  const bare = scratch();
  fs.writeFileSync(`${bare}/bwrap`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const before = readTree(root);
  const { status, rows, skipped } = await load(root, [], { HOME: home, PATH: `${bare}:${process.env.PATH}` });
  const others = (client) => [`${client} legal pass: Loaded 1 skill`, `${client} notes pass: Loaded 1 skill`];
  expect(rows).toEqual([
    'claude-code sales pass: Loaded 1 skill, 1 agent, 1 hook and 2 MCP servers',
    ...others('claude-code'),
    'codex sales pass: Loaded 1 skill, 1 hook and 2 MCP servers. Not for this client: 1 agent',
    ...others('codex'),
    'copilot sales pass: Loaded 1 skill, 1 agent, 1 hook and 2 MCP servers',
    ...others('copilot'),
  ]);
  expect(skipped.map(({ name }) => name)).toEqual(['the packages of sales', 'far']);
  expect([status, fs.readdirSync(marks), fs.readdirSync(home), requests, readTree(root)]).toEqual([
    0,
    [],
    [],
    [],
    before,
  ]);
});

test('a plugin at the root that no marketplace lists is installed too', async () => {
  const { rows } = await load(
    makeRepo({ '.claude-plugin/plugin.json': json({ name: 'all' }), ...skillsAt('skills/notes') }),
  );
  expect(rows).toEqual(['claude-code', 'codex', 'copilot'].map((client) => `${client} all pass: Loaded 1 skill`));
});

test('what a client refuses or drops fails, if the plugin is for that client', async () => {
  const root = makeRepo(
    onePlugin({
      ...marketplace([entry(), entry('legal'), entry('desk')]),
      'plugins/sales/hooks/hooks.json': hooksJson('date').replace('"command",', '"command", "timeout": 0,'),
      ...manifest({ keywords: 'law' }, 'legal'),
      ...manifest({ agents: ['./agents/a.md'] }, 'desk'),
      'plugins/desk/agents/a.md': agentMd('a'),
      'plugins/desk/agents/b.md': agentMd('b'),
      'skills/notes/SKILL.md': skillMd({ more: 'user-invocable: yes\n' }),
    }),
  );
  const { status, rows } = await load(root);
  expect(status).toBe(1);
  expect(rows.filter((row) => !row.includes(' pass: '))).toEqual(
    [
      /^claude-code sales fail: Refused: .*timeout/,
      /^claude-code desk fail: Did not load 1 agent \(b\)/,
      /^codex legal unsure: Refused/,
      /^copilot sales unsure: Did not load 1 hook/,
      /^copilot desk unsure: Did not load 1 agent \(b\)/,
      /^copilot notes fail: Did not load the skill.*user-invocable/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(await load(root, ['--agent', 'codex', '--skill', 'legal'])).toMatchObject({
    status: 1,
    rows: [expect.stringMatching(/^codex legal fail/)],
  });
});

test("the action tries a fork's plugin with each client of its list", async () => {
  const github = await StandIn.start({ readOnly: true });
  const request = pullRequest({
    base: onePlugin(),
    change: manifest({ agents: ['./agents'] }),
    from: 'someone/skills',
  });
  const inputs = { mode: 'test', only: 'load', agent: 'claude-code, codex' };
  const { status, summary } = await runAction(github, { ...request, inputs });
  expect([status, summary]).toEqual([1, expect.stringMatching(/claude-code.*fail.*sales.*codex.*pass/is)]);
});

test('text above the frontmatter loses a skill in the clients that the verdicts name', async () => {
  const root = makeRepo(onePlugin({ 'plugins/sales/skills/late/SKILL.md': `Hello\n${skillMd('late')}` }));
  const { rows } = await load(root);
  const [{ clients }] = JSON.parse((await skillquay(['check', root, '--format', 'json'])).stdout).plugins;
  const losing = Object.keys(clients).filter((client) => /drops the skill late/.test(clients[client].reasons?.join()));
  expect(rows.filter((row) => /Did not load/.test(row)).map((row) => row.split(' ')[0])).toEqual(losing);
  expect(losing).toEqual(['codex', 'copilot']);
});

test("the plugins of Anthropic's own marketplace are tried under another name, and another owner's are refused", async () => {
  const ownedBy = (name) =>
    load(makeRepo(onePlugin(marketplace([entry()], { name: 'anthropic-plugins', owner: { name } }))), [
      '--agent',
      'claude-code',
    ]);
  expect(await ownedBy('Anthropic')).toMatchObject({
    rows: ['claude-code sales pass: Loaded 1 skill'],
    skipped: [{ name: 'the name anthropic-plugins' }],
  });
  expect((await ownedBy('Acme')).rows).toEqual([expect.stringMatching(/fail: Refused.*reserved/)]);
});
