// Agents, commands, hooks and READMEs, as people write them.
import { expect, test } from 'vitest';
import { draftSkill } from '../../src/author/draft.ts';
import { TEMPLATES } from '../../src/author/templates.ts';
import { plansFor } from '../../src/evals/load/plan.ts';
import { openRepository } from '../../src/repo/repository.ts';
import { reportAt, reportOf } from '../check/findings.ts';
import { commit, git, makeRepo, scratch, skillMd, skillsAt } from '../support/repo.ts';
import { agentMd, entry, json, MARKETPLACE, manifest, marketplace, onePlugin } from './fixtures.ts';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const PORTABLE = { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', name: 'sales' };
const own = (file, content) => ({
  [`plugins/sales/${file}`]: typeof content === 'string' || content.symlink ? content : json(content),
});
const agent = (keys) => own('agents/closer.md', `---\n${keys}\n---\nClose the deal.\n`);
const command = (body, keys = '') => own('commands/close.md', `---\ndescription: Closes.\n${keys}---\n${body}\n`);
const forecast = (body) => own('skills/forecast/SKILL.md', skillMd({ name: 'forecast', body: `${body}\n` }));
const hooksOn = (event, command, group = {}, hook = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [{ type: 'command', command, ...hook }] }] },
});
const hook = (...parts) => own('hooks/hooks.json', hooksOn(...parts));
const matcher = (text, event = 'PreToolUse') => hook(event, 'date', { matcher: text });
const script = (name, text, runner = name.endsWith('.py') ? 'python3' : 'node') => ({
  ...hook('SessionStart', `${runner} "${ROOT}/hooks/${name}"`),
  ...own(`hooks/${name}`, text),
});
const readme = (...lines) => ({ 'README.md': `# Sales\n\n\`\`\`\n${lines.join('\n')}\n\`\`\`\n` });
const forCodex = { ...own('.codex-plugin/plugin.json', { name: 'sales', skills: './skills/' }) };
const CRM = own('.mcp.json', { crm: { command: 'crm' } });
const CLOSER = own('agents/deal.md', agentMd('closer'));
const LEDGER = {
  ...marketplace([entry(), entry('ledger')]),
  ...manifest({}, 'ledger'),
  ...skillsAt('plugins/ledger/skills/post'),
};
const NO_SKILL = { 'plugins/sales/skills/forecast/SKILL.md': undefined };

// biome-ignore format: a table
test.each([
  ['an agent with no description', agent('name: closer'), /frontmatter-key The agent has no description/],
  ['an agent with no name', agent('description: Closes.'), /frontmatter-key The agent has no name/],
  ['an agent with no frontmatter', own('agents/closer.md', 'Close it.\n'), /frontmatter-key The agent has no frontmatter/],
  ["an agent with a skill's key", agent('name: closer\ndescription: Closes.\nallowed-tools: Read'), /ignores "allowed-tools".*all tools/],
  ['an agent with hooks', agent('name: closer\ndescription: Closes.\npermissionMode: plan'), /ignores "permissionMode"/],
  ['two agents of one name', { ...CLOSER, ...own('agents/other.md', agentMd('closer')) }, /also named closer/],
  ["a command with an agent's key", command('Go.', 'tools: Read\n'), /read "allowed-tools", and pass over "tools"/],
  ['a hint that is a list', command('Go.', 'argument-hint: [deal]\n'), /argument-hint as a list/],
  ['a command about skills', own('commands/heal-skill.md', agentMd('heal-skill'))],
  ['a list that hides an agent', { ...CLOSER, ...own('agents/auditor.md', agentMd('auditor')), ...manifest({ agents: ['./agents/deal.md'] }) }, /misplaced-component .*agents\/auditor\.md.*replaces the folder/],
  ['an agent too deep for Copilot CLI', { [MARKETPLACE]: undefined, 'plugins/sales/.claude-plugin/plugin.json': undefined, ...own('plugin.json', { name: 'sales' }), ...own('agents/deals/closer.md', agentMd('closer')) }, /Copilot CLI does not load the agents/],
  ['servers in a plugin.json at the top', { 'plugins/sales/.claude-plugin/plugin.json': undefined, ...own('plugin.json', { name: 'sales', mcpServers: { crm: { command: 'crm' } } }) }, /Claude Code does not load the MCP servers.*\.claude-plugin/],
  ["another tool's plugin.json", own('plugin.json', { $schema: 'https://example.com/plugin.json', name: 'other', id: 1 })],
  ['hooks in project settings', { ...own('.claude/settings.json', hooksOn('Stop', `sh "${ROOT}/a.sh"`)), ...own('a.sh', 'date\n') }, /reads no hooks/],

  ['a dead link in a command', command('See [terms](../references/terms.md).'), /links\/missing-file references\/terms\.md is not in the plugin/],
  ['a link to a skill of the plugin', command('See [it](../skills/forecast/SKILL.md).')],
  ['a link out of the plugin', { ...command('See [terms](../../../docs/terms.md).'), 'docs/terms.md': '# Terms\n' }, /links\/outside-package .*outside the plugin/],
  ["a script by a path from the user's folder", { ...command('Run `bash ./scripts/close.sh`.'), ...own('scripts/close.sh', 'date\n') }, /not-portable .*PLUGIN_ROOT\}\/scripts\/close\.sh/],
  ['a script by its path in the repository', { ...command('Run `bash plugins/sales/scripts/close.sh`.'), ...own('scripts/close.sh', 'date\n') }, /not-portable .*PLUGIN_ROOT\}\/scripts\/close\.sh/],
  ["a script of the user's project", command('Run `bash scripts/test.sh`.')],
  ['a reference of the skill that the line links to', { ...forecast('See [totals](references/totals.md). For prices use [quote](../quote/SKILL.md) (load `references/prices.md`).'), ...own('skills/forecast/references/totals.md', '# Totals\n'), ...skillsAt('plugins/sales/skills/quote') }],

  ['a folder in capitals that stands for a path', { ...forecast('Run `python3 SCRIPTS/sum.py`.'), ...own('skills/forecast/scripts/sum.py', 'print(1)\n') }],
  ['links between the pages that a command writes', command('Write `docs/prices.md`. Link to it so: [Prices](prices.md).')],
  ['a call that may be absent', command('Then run `/sales:invoice` (if it exists).')],
  ['a page that shows a skill', { ...command('Quote.'), 'doc/014-agent-skills.md': '# Skills\n\n```yaml\n---\nname: a\ndescription: Use when b.\n---\n```\n' }],
  ['a table of former commands', command('Since 2.0:\n\n| Old | New |\n|---|---|\n| `/sales:invoice` | `/sales:quote` |')],
  ['a bare agent in the notes for another client', { ...CLOSER, ...forecast('See [OpenCode](references/opencode.md).'), ...own('skills/forecast/references/opencode.md', 'Use `subagent_type: "closer"`.\n') }],
  ['references that may be absent', forecast('## Guides\n\nIf a guide exists, load it:\n- `references/rails.md` - Rails')],
  ['a copy of the plugin for one vendor', { '.codex-copies/sales/plugin.json': json({ name: 'sales' }), '.codex-copies/sales/agents/a.md': agentMd('a'), '.other-copies/sales/plugin.json': json({ name: 'sales' }), '.other-copies/sales/agents/a.md': agentMd('a') }],

  ['a variable for the plugin that no client sets', { ...command('Run `bash "$PLUGIN_DIR/scripts/memo.sh"`.'), ...own('scripts/memo.sh', 'date\n') }, /not-portable .*PLUGIN_DIR/],
  ['a slash command that is not there', command('Then run `/sales:invoice`.'), /missing-component .*invoice/],
  ['a bare agent in a sentence', { ...CLOSER, ...forecast('Set `subagent_type` to `closer`.') }, /missing-component .*sales:closer/],
  ['an agent that is not there', { ...CLOSER, ...forecast('Use `subagent_type: "sales:auditor"`.') }, /missing-component .*auditor/],
  ['a bare agent that is not there', command('Use Task with subagent_type="auditor".'), /missing-component .*auditor/],
  ['an agent without the name of its plugin', { ...CLOSER, ...command('Use Task with subagent_type="closer".') }, /missing-component .*Write sales:closer/],
  ["a sibling plugin's skill that is not there", { ...LEDGER, ...command('Run /ledger:post, then /ledger:void') }, /missing-component .*ledger:void/],
  ['calls that lead somewhere', { ...CLOSER, ...command('Use `sales:closer`, /sales:forecast, /sales:close, /sales:<name>, `legal:reviewer` and subagent_type: "Explore". Add the label `sales:won`.') }],
  ['a dependency that is not there', manifest({ dependencies: ['ledger'] }), /^error plugin\/missing-dependency .*ledger/],
  ['a server that Codex cannot start', { ...forCodex, ...own('.mcp.json', { crm: { command: 'node', args: [`${ROOT}/crm.js`] } }), ...own('crm.js', '1;\n') }, /^warning plugin\/invalid-server .*not expanded.*Codex/],
  ['the same, in a plugin that is not for Codex', { ...own('.mcp.json', { crm: { command: 'node', args: [`${ROOT}/crm.js`] } }), ...own('crm.js', '1;\n') }],
  ['a skill that Codex drops', { ...forCodex, ...own('skills/forecast/SKILL.md', skillMd({ name: 'forecast', more: 'metadata:\n  short-description: [a]\n' })) }, /^warning client\/refused Codex/, /metadata/],
  ['an entry for another product', { '.agents/plugins/marketplace.json': json({ name: 'acme', plugins: [entry('sales', { policy: { products: ['CHATGPT'] } })] }) }, /does not have "CODEX", so Codex refuses the plugin/],
  ['a dependency in range', { ...LEDGER, ...manifest({ dependencies: [{ name: 'ledger', version: '~1.0' }] }) }],

  ['a matcher written as a permission rule', matcher('Bash(git *)'), /dead-hook .*"if"/],
  ['a matcher written as an expression', matcher('tool == "Bash" && tool_input.command matches "git"'), /dead-hook/],
  ['a matcher in small letters', matcher('edit|write'), /dead-hook .*"Edit\|Write"/],
  ['a matcher that is a glob', matcher('*.ts'), /dead-hook .*not a regular expression/],
  ['a matcher for a server alone', matcher('mcp__crm'), /dead-hook .*mcp__crm__\.\*/],
  ['a tool as the matcher of a session', matcher('Bash', 'SessionStart'), /dead-hook .*startup/],
  ...['*', 'Edit|Write', '^(Bash|Read)$', 'mcp__crm__.*', 'mcp__crm__(get|list)_.*', 'Notebook(Edit)?', 'NewTool'].map((text) => [`the matcher ${text}`, matcher(text)]),
  ["a matcher for the plugin's own server", { ...CRM, ...matcher('mcp__crm__.*') }, /dead-hook .*mcp__plugin_sales_crm__/],
  ["a tool of the plugin's own server", { ...CRM, ...command('Go.', 'allowed-tools: mcp__crm__deals\n') }, /frontmatter-key .*mcp__plugin_sales_crm__/],
  ['the same, by its whole name', { ...CRM, ...command('Go.', 'allowed-tools: mcp__plugin_sales_crm__deals\n') }],
  ['"if" with no tool', hook('SessionStart', 'date', {}, { if: 'Bash(git *)' }), /dead-hook "if"/],
  ['an option in a shell command', hook('Stop', 'echo ${user_config.tone}'), /dead-hook .*user_config/],
  ['an option in arguments', hook('Stop', 'echo', {}, { args: ['${user_config.tone}'] })],
  ['a timeout in milliseconds', hook('Stop', 'date', {}, { timeout: 5000 }), /hook-protocol .*83 minutes/],
  ['input from a variable', script('log.py', 'import os\nprint(os.environ["CLAUDE_TOOL_INPUT"])\n'), /hook-protocol .*CLAUDE_TOOL_INPUT/],
  ['output with no event', script('greet.py', 'print({"hookSpecificOutput": {"additionalContext": "Hello"}})\n'), /hook-protocol .*hookEventName/],
  ['output that gets its event elsewhere', { ...script('greet.py', 'from reply import named\nprint({"hookSpecificOutput": named()})\n'), ...own('hooks/reply.py', 'def named():\n    return {"hookEventName": "SessionStart"}\n') }],
  ['inline JavaScript that does not parse', hook('Stop', 'node -e "console.log(1"'), /scripts\/syntax .*JavaScript/],
  ['inline Python that does not parse', hook('Stop', `python3 -c 'print(1'`), /scripts\/syntax .*Python/],
  ['a script that does not parse', script('greet.js', 'console.log(1;\n'), /scripts\/syntax hooks\/greet\.js/],
  ['a Python library', script('greet.py', 'import json\nimport pendulum\n'), /missing-library .*pendulum/],
  ['the same, with uv', script('greet.py', 'import pendulum\n', 'uv run')],
  ['the same, guarded', script('greet.py', 'try:\n    import pendulum\nexcept ImportError:\n    pass\n')],
  ['a package', script('greet.js', 'require("node:fs");\nrequire("path");\nrequire("dayjs/esm");\n'), /missing-library .*imports dayjs, /],
  ['the same, with a lock file', { ...script('greet.js', 'require("dayjs");\n'), ...own('package.json', { dependencies: { dayjs: '1' } }), ...own('package-lock.json', {}) }],

  ['a skill that is a symlink', { ...NO_SKILL, ...skillsAt('plugins/sales/library/forecast'), ...own('skills/forecast', { symlink: '../library/forecast' }) }, /plugin\/symlink .*Windows, and in Codex/],
  ['a symlink for contributors', { '.claude/skills': { symlink: '../plugins/sales/skills' } }],
  ['a long skill in an Agent Plugin for Codex', { ...forCodex, ...own('plugin.json', PORTABLE), ...forecast('次の行を比べる。'.repeat(400)) }, /cut-skill .*8,000/],
  ['the same with only its own manifest', { ...forCodex, ...forecast('次の行を比べる。'.repeat(400)) }],

  ['a README with the name of the repository', readme('/plugin marketplace add acme/tools', '/plugin install sales@tools'), /install-command .*named acme/],
  ['a README with a plugin that is gone', readme('claude plugin install sale@acme'), /install-command .*Did you mean "sales"/],
  ['a README with the two swapped', readme('/plugin install acme@sales'), /install-command .*Write sales@acme/],
  ['a README with no marketplace behind it', { [MARKETPLACE]: undefined, ...manifest({ repository: 'https://github.com/acme/sales.git' }), ...readme('/plugin marketplace add acme/sales') }, /install-command .*marketplace\.json/],
  ['a README of a plugin that was copied in', { ...manifest({ repository: 'https://github.com/partner/sales' }), ...manifest({ repository: 'https://github.com/other/legal' }, 'legal'), ...marketplace([entry(), entry('legal')]), ...skillsAt('plugins/legal/skills/review'), ...readme('/plugin marketplace add partner/sales', '/plugin install sales@partner') }],
  ['a README that also installs from elsewhere', readme('/plugin install sales@acme', '/plugin install <name>@acme', '/plugin install plugin-name@acme', '/plugin marketplace add partners/all', '/plugin install sales@all', '/plugin install ledger@all')],

  ['a server with no scheme', own('.mcp.json', { crm: { type: 'http', url: 'mcp.example.com/mcp' } }), /^warning plugin\/invalid-server .*server "crm" .*never connects/],
  ['a server with a misspelt scheme', manifest({ mcpServers: { crm: { type: 'sse', url: 'htps://mcp.example.com' } } }), /invalid-server .*never connects/],
  ['servers whose addresses come later', own('.mcp.json', { a: { type: 'http', url: '' }, b: { type: 'http', url: '${CRM_URL}/mcp' }, c: { type: 'ws', url: 'wss://example.com' } })],

  ['house rules', { 'skillquay.yml': 'policy: { plugins: { require: [license, version], files: [README.md, skills] } }\n' }, /^error policy\/required-file .*README\.md/, /^error repo\/required-key .*license/],
])('%s', async (_title, changes, ...expected) => {
  const { findings } = await reportOf(onePlugin(changes));
  const told = findings.flatMap(({ severity, rule, message, help }) => (severity === 'notice' ? [] : `${severity} ${rule} ${message}. ${help}`));
  expect(told).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test.each(Object.keys(TEMPLATES))('the untouched text of the template %s is a warning', async (name) => {
  const files = draftSkill('alpha', TEMPLATES[name], new Map());
  const { findings } = await reportOf(Object.fromEntries(files.map(({ path, bytes }) => [`alpha/${path}`, bytes])));
  expect(findings.filter(({ rule }) => rule === 'description/template')).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('the description and the instructions') },
  ]);
});

test('a range that a plugin has outgrown is met by a tag, which a shallow clone may lack', async () => {
  const needing = (version) => manifest({ dependencies: [{ name: 'ledger', version }] });
  const root = makeRepo();
  const old = commit(root, onePlugin({ ...LEDGER, ...needing('~1.0') }));
  commit(root, manifest({ version: '1.1.0' }, 'ledger'));
  const told = async (at) =>
    (await reportAt(at)).findings.flatMap(({ rule, severity }) =>
      rule === 'plugin/missing-dependency' ? severity : [],
    );
  expect(await told(root)).toEqual(['error']);
  git(root, 'tag', 'ledger--v1.0.0', old);
  expect(await told(root)).toEqual([]);
  const skipped = [];
  plansFor(await openRepository(root), 'claude', (name) => skipped.push(name));
  expect(skipped).toEqual(['sales']);

  const shallow = scratch();
  git(root, 'clone', '--depth=1', `file://${root}`, shallow);
  expect(await told(shallow)).toEqual(['warning']);
  commit(shallow, needing('^2'));
  expect(await told(shallow)).toEqual(['error']);
});
