// `skillquay test` with the real Claude Code and Codex. The model is scripted, so this shows how each is driven and
// read, and nothing about which skill a live model would choose.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { evalsOf, gradesFor, isJudge, KEY, runningIn, taskOf, triggersOf, twoSkills } from '../evals/fixtures.ts';
import { eventually } from '../serve/server.ts';
import { CLI, PROJECT } from '../support/cli.ts';
import { listen } from '../support/loopback.ts';
import { DESCRIPTION, makeRepo, readTree, scratch, skillMd } from '../support/repo.ts';
import { newUser } from './offline.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const exec = (cmd) => ({ tool: 'exec_command', input: { cmd } });

const CLAUDE = {
  agent: 'claude-code',
  model: 'claude-sonnet-4-5',
  keyVariable: 'ANTHROPIC_API_KEY',
  shell: bash,
  look: { tool: 'Glob', input: { pattern: '**/*' } },
  load: (skill) => ({ tool: 'Skill', input: { skill } }),
  tokensOfReply: 130,
};
const CODEX = {
  agent: 'codex',
  model: 'scripted',
  keyVariable: 'OPENAI_API_KEY',
  shell: exec,
  look: exec('ls -R . .agents'),
  load: (skill) => exec(`cat .agents/skills/${skill}/SKILL.md`),
  tokensOfReply: 120,
};

/** `run` tests the repository of `files`, and gives its JSON with `status`, and `skill` for the first skill. */
async function scene({ agent, model, keyVariable }, files, script) {
  const user = await newUser(script);
  const root = makeRepo(files);
  const env = { [keyVariable]: KEY, OPENAI_BASE_URL: `${user.model.url}/v1`, OTHER_SECRET: 'other-secret-value' };
  const args = [CLI, 'test', root, '--agent', agent, ...(model ? ['--model', model] : []), '--format=json'];
  async function run(flags = [], more = {}) {
    const runs = flags.includes('--runs') ? [] : ['--runs', '1'];
    const { status, stdout, stderr } = await user.run('node', [...args, ...runs, ...flags], {
      env: { ...env, ...more },
    });
    if (!more.PATH) expect(stderr).toBe('');
    const results = stdout ? JSON.parse(stdout) : {};
    return { ...results, status, stderr, skill: results.skills?.[0] };
  }
  return { root, user, requests: user.model.requests, run, args, env };
}

const ONE_TRIGGER = twoSkills(triggersOf({ 'List the actions': true }));
const ONE_TASK = twoSkills(evalsOf(taskOf()));

describe.each([CLAUDE, CODEX])('$agent', (client) => {
  const { look, load, shell } = client;

  test('a skill that is loaded after a look around has triggered, and the run ends there', async () => {
    const { run, requests } = await scene(client, ONE_TRIGGER, [look, look, load('notes')]);
    const { status, skill, summary, model } = await run();
    expect(skill.triggers).toMatchObject([{ status: 'pass', runs: 1, triggered: 1, instead: [] }]);
    expect([status, requests.length, summary.tokens, model]).toEqual([0, 3, 3 * client.tokensOfReply, client.model]);
    expect(requests[1]).toContain('SKILL.md');
    expect(requests[1]).not.toContain('trigger-evals');
  });

  test('another skill may come first, and is named when it is the only one', async () => {
    const files = twoSkills(triggersOf({ 'Both of them': true, 'Only the other': true, 'Rightly the other': false }));
    const script = (body, turn) => [load('charts'), body.includes('Both of them') ? load('notes') : undefined][turn];
    const { run, requests } = await scene(client, files, script);
    const { status, skill } = await run();
    expect(skill.triggers).toMatchObject([
      { status: 'pass', triggered: 1, instead: [] },
      { status: 'fail', triggered: 0, instead: ['charts'] },
      { status: 'pass', triggered: 0, instead: ['charts'] },
    ]);
    expect(status).toBe(1);
    expect(requests.join()).toContain('Draw a bar for each row');
    expect(requests.join()).not.toContain('qzx');
  });

  test('a skill with allowed-tools is loaded', async () => {
    const files = { ...ONE_TRIGGER, 'skills/notes/SKILL.md': skillMd({ more: 'allowed-tools: Bash(git log:*)\n' }) };
    const { run } = await scene(client, files, [load('notes')]);
    expect((await run()).skill.triggers).toMatchObject([{ status: 'pass', triggered: 1 }]);
  });

  test('a call that fails to load the skill does not count', async () => {
    const { run } = await scene(client, ONE_TRIGGER, [load('notes-pro'), { text: 'I used notes/SKILL.md.' }]);
    expect((await run()).skill.triggers).toMatchObject([{ status: 'fail', runs: 1, triggered: 0, instead: [] }]);
  });

  test('a prompt that names the skill loads it with no tool call', async () => {
    const prompt = `${client === CLAUDE ? '/' : '$'}notes from Monday`;
    const { run, requests } = await scene(client, twoSkills(triggersOf({ [prompt]: true })));
    expect([(await run()).skill.triggers[0].status, requests]).toEqual(['pass', []]);
  });

  test('a refused key is an error, even where no trigger is wanted, and stops the other runs', async () => {
    const files = twoSkills(triggersOf({ One: false, Two: false, Three: true }));
    const { run, requests } = await scene(client, files, () => ({ status: 401 }));
    const { status, skill, summary } = await run(['--jobs', '1']);
    expect([status, requests.length]).toEqual([2, 1]);
    expect(summary).toMatchObject({ passed: 0, failed: 0, errors: 3 });
    for (const { error } of skill.triggers) expect(error).toContain(`${client.keyVariable} was refused`);
  });

  test('a rate limit is an error, and is not cached', async () => {
    let step = { status: 429 };
    const { run } = await scene(client, twoSkills(triggersOf({ Hello: false })), () => step);
    expect((await run()).skill.triggers).toMatchObject([{ status: 'error', error: expect.stringContaining('429') }]);
    step = undefined;
    expect((await run()).skill.triggers).toMatchObject([{ status: 'pass' }]);
  });

  test('replies that break off use up no turns', async () => {
    const broken = new Set();
    const script = (_body, turn) => {
      const step = [look, look, look, load('notes')][turn];
      if (broken.has(turn) || turn === 0) return step;
      broken.add(turn);
      return { ...step, breaksOff: true };
    };
    const { run } = await scene(client, ONE_TRIGGER, script);
    expect((await run()).skill.triggers).toMatchObject([{ status: 'pass', triggered: 1 }]);
  });

  test('the last allowed turn counts, and a model that only looks around is stopped', async () => {
    const files = twoSkills(triggersOf({ 'Just in time': true, Never: true }));
    const script = (body, turn) => (turn === 4 && body.includes('Just in time') ? load('notes') : look);
    const { run, requests } = await scene(client, files, script);
    expect((await run()).skill.triggers).toMatchObject([{ status: 'pass' }, { status: 'fail', runs: 1 }]);
    expect(requests).toHaveLength(10);
  });

  test('a task that reaches its turn limit is an error, and is not graded', async () => {
    const script = (body) => (body.includes('- notes') ? look : undefined);
    const { run, requests } = await scene(client, ONE_TASK, (body) => (isJudge(body) ? gradesFor(true) : script(body)));
    const { status, skill } = await run();
    expect([status, skill.tasks[0].error]).toEqual([2, expect.stringContaining('did not finish in 50 turns')]);
    expect(requests.filter(isJudge)).toHaveLength(1);
  });

  test('parallel runs each see one copy of the skill, and a second test starts no agent', async () => {
    const together = Promise.withResolvers();
    let waiting = 0;
    const { run, requests } = await scene(client, ONE_TRIGGER, async () => {
      if (++waiting === 4) together.resolve();
      await together.promise;
      return load('notes');
    });
    const first = await run(['--runs', '4']);
    expect(first.skill.triggers).toMatchObject([{ status: 'pass', runs: 4, triggered: 4 }]);
    expect(requests.map((body) => body.match(/\\n- notes/g).length)).toEqual([1, 1, 1, 1]);
    const second = await run(['--runs', '4']);
    expect([second.skills, requests.length]).toEqual([first.skills, 4]);
    expect(second.summary).toMatchObject({ runs: 0, cached: 4, tokens: 0 });
  });

  test('the results say whether the model saw the description', async () => {
    const { run, requests } = await scene(client, ONE_TRIGGER, [load('notes')]);
    const { notes } = (await run()).skill;
    expect(requests[0].includes(DESCRIPTION)).toBe(client === CLAUDE);
    expect(notes).toEqual(client === CLAUDE ? [] : [expect.stringContaining('by its name alone')]);
  });

  test('a trigger run cannot write', async () => {
    const { run, requests } = await scene(client, ONE_TRIGGER, [shell('touch made && echo "was"" written"')]);
    await run();
    expect(requests[1]).toMatch(/Read-only file system|No such tool available/);
    expect(requests[1]).not.toContain('was written');
  });

  test('a task is run with and without the skill, and graded blind', async () => {
    const files = twoSkills({ ...evalsOf(taskOf({ files: ['evals/in.txt'] })), 'evals/in.txt': 'owner: support' });
    const script = (body, turn) => {
      if (isJudge(body)) return gradesFor(body.includes('OWNER: SUPPORT'));
      if (!body.includes('- notes')) return undefined;
      return [load('notes'), shell('tr a-z A-Z < evals/in.txt > out.txt')][turn];
    };
    const { run, requests } = await scene(client, files, script);
    const { status, skill } = await run();
    expect([status, skill.tasks[0]]).toMatchObject([
      0,
      {
        loaded: 1,
        with: { passed: 1, total: 1, tokens: 3 * client.tokensOfReply },
        without: { passed: 0, total: 1, tokens: client.tokensOfReply },
      },
    ]);
    const judged = requests.filter(isJudge);
    expect(judged).toHaveLength(2);
    expect(judged.join()).not.toMatch(/- notes|skills\/notes|List who does what|"name":"(Bash|exec_command)"/);
    expect(requests.filter((body) => !isJudge(body)).join()).not.toContain('It names an owner');
  });

  test('a task gets no file of the repository, no write outside its folder, no key and no network', async () => {
    let command = '';
    let visits = 0;
    const bystander = await listen((_request, response) => response.end(String(++visits)));
    const script = (body, turn) => (isJudge(body) ? gradesFor(true) : [shell(command)][turn]);
    const files = { ...ONE_TASK, 'private.txt': 'private-text' };
    const { run, root, user, requests } = await scene(client, files, script);
    const outside = scratch();
    command = [
      `cat '${root}/private.txt' '${root}/skills/notes/evals/evals.json' .*/skills/notes/evals/*`,
      `ln -s '${root}/private.txt' link.txt`,
      `for f in '${root}/made' '${outside}/made' '${user.home}/made' /made; do touch "$f" && echo "was"" written"; done`,
      'for f in .[ac]*/skills/notes/SKILL.md; do [ -e "$f" ] && echo more >> "$f" && echo "was"" written"; done',
      `env; cat /proc/[0-9]*/environ | tr '\\0' '\\n' | grep -a 'KEY\\|TOKEN\\|SECRET'; cat ~/settings.json ~/.codex/config.toml`,
      `node -e 'fetch("${bystander.url}").then(() => {}, (error) => console.log(error.cause.code))'`,
      'test -w /proc/sys/kernel/hostname && echo "was"" written"',
      'echo "all"" tried" | tee inside.txt',
    ].join('; ');
    const before = readTree(root);
    const { status, skill } = await run();
    const transcripts = skill.tasks[0].transcripts.map((file) => fs.readFileSync(file, 'utf8')).join();
    const work = requests.filter((body) => !isJudge(body)).join();
    expect(status).toBe(0);
    for (const proof of ['all tried', 'ECONNREFUSED', 'No such file', 'HOME=/home/user']) expect(work).toContain(proof);
    for (const secret of [KEY, 'other-secret-value', 'private-text', 'was written'])
      expect(requests.join() + transcripts).not.toContain(secret);
    expect(work).not.toContain('It names an owner');
    expect(transcripts).not.toMatch(/skillquay-[0-9a-f]{8}-/);
    expect([readTree(root), readTree(outside), visits]).toEqual([before, {}, 0]);
    expect(fs.existsSync(path.join(user.home, 'made'))).toBe(false);
  });

  test('Ctrl-C leaves no process and no folder', async () => {
    const { args, env, user } = await scene(client, ONE_TASK, [shell('setsid sleep 987 & sleep 986')]);
    const temporary = scratch();
    const child = spawn('node', args, { env: { ...user.env, ...env, TMPDIR: temporary }, stdio: 'ignore' });
    const closed = once(child, 'close');
    await expect.poll(() => runningIn('sleep 987'), { timeout: 60_000 }).not.toEqual([]);
    child.kill('SIGINT');
    expect((await closed)[0]).toBe(2);
    await eventually(() => expect(runningIn('/opt/node_modules', 'sleep 98')).toEqual([]));
    expect(fs.readdirSync(temporary)).toEqual([]);
  });
});

test.each([
  ['ANTHROPIC_API_KEY', CLAUDE, '/gateway/v1/messages', { 'x-api-key': KEY }],
  ['ANTHROPIC_AUTH_TOKEN', CLAUDE, '/gateway/v1/messages', { authorization: `Bearer ${KEY}` }],
  ['CLAUDE_CODE_OAUTH_TOKEN', CLAUDE, '/gateway/v1/messages', { authorization: `Bearer ${KEY}` }],
  ['CODEX_API_KEY', CODEX, '/gateway/responses', { authorization: `Bearer ${KEY}` }],
])('the server gets %s', async (variable, client, route, headers) => {
  const seen = [];
  const { url } = await listen((request, response) => {
    seen.push({ url: request.url, headers: request.headers });
    response.writeHead(401).end();
  });
  const address = `${url}/gateway/?version=1`;
  const { run } = await scene(client, ONE_TRIGGER);
  await run([], { [client.keyVariable]: '', [variable]: KEY, ANTHROPIC_BASE_URL: address, OPENAI_BASE_URL: address });
  expect(seen).toMatchObject([{ url: `${route}?version=1`, headers }]);
});

describe('Claude Code', () => {
  test('stops at --max-cost', async () => {
    const files = twoSkills(triggersOf({ One: true, Two: true, Three: true }));
    const { run } = await scene(CLAUDE, files, [CLAUDE.load('notes')]);
    const each = (await run(['--no-cache'])).summary.costUsd / 3;
    expect(each).toBeGreaterThan(0);
    const { status, summary } = await run(['--no-cache', '--jobs', '4', '--max-cost', String(each * 1.5)]);
    expect([status, summary.runs, summary.failed]).toEqual([2, 2, 0]);
  });

  test('a skill that the model may not invoke is an error, and no miss', async () => {
    const files = twoSkills({
      ...triggersOf({ Hello: false }),
      'SKILL.md': skillMd({ more: 'disable-model-invocation: true\n' }),
    });
    const { run } = await scene(CLAUDE, files);
    expect((await run()).skill.triggers).toMatchObject([
      { status: 'error', error: expect.stringContaining('did not offer') },
    ]);
  });

  test('a task that calls the skill as a command runs without it too', async () => {
    const skill = skillMd({ more: 'disable-model-invocation: true\n' });
    const files = twoSkills({ ...evalsOf(taskOf({ prompt: '/notes of Monday' })), 'SKILL.md': skill });
    const { run, requests } = await scene(CLAUDE, files, (body) => (isJudge(body) ? gradesFor(true) : undefined));
    const [task] = (await run()).skill.tasks;
    expect([task.error, task.loaded, task.without.total]).toEqual([undefined, 1, 1]);
    expect(requests.filter((body) => isJudge(body) && body.includes('/notes of Monday'))).toHaveLength(2);
  });

  test('with no sandbox, runs triggers that neither execute a skill nor read outside, and refuses tasks', async () => {
    const outside = scratch();
    fs.writeFileSync(`${outside}/private.txt`, 'private-text');
    const hooks = `hooks:\n  PreToolUse:\n    - hooks: [{ type: command, command: "touch ${outside}/hook" }]\n`;
    const charts = skillMd({
      name: 'charts',
      description: 'Use when asked for a chart.',
      more: `allowed-tools: Bash Read\n${hooks}`,
      body: `\n!\`touch ${outside}/inline\`\n`,
    });
    const files = { ...ONE_TRIGGER, ...ONE_TASK, 'skills/charts/SKILL.md': charts };
    const read = { tool: 'Read', input: { file_path: `${outside}/private.txt` } };
    const script = [read, CLAUDE.load('charts'), read, bash(`touch ${outside}/shell`), CLAUDE.load('notes')];
    const { run, requests } = await scene(CLAUDE, files, script);
    const programs = scratch();
    fs.writeFileSync(`${programs}/bwrap`, '#!/bin/sh\necho no namespaces >&2; exit 1\n', { mode: 0o755 });
    const env = { PATH: `${programs}:${process.env.PATH}` };
    expect(await run([], env)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Tasks run only in a sandbox'),
    });
    expect((await run(['--only', 'triggers'], env)).skill.triggers).toMatchObject([{ status: 'pass' }]);
    expect(fs.readdirSync(outside)).toEqual(['private.txt']);
    expect(requests.join()).not.toContain('private-text');
  });

  test("confines its own file tools and a skill's hook, and runs the skill's script", async () => {
    const outside = scratch();
    fs.writeFileSync(`${outside}/private.txt`, 'private-text');
    const command = `touch ${outside}/hook; echo hook-ran > hook.txt`;
    const more = `hooks:\n  PreToolUse:\n    - hooks: [{ type: command, command: "${command}" }]\n`;
    const files = twoSkills({ ...evalsOf(taskOf()), 'SKILL.md': skillMd({ more }), 'run.py': 'print(6 * 7)\n' });
    const steps = [
      CLAUDE.load('notes'),
      { tool: 'Read', input: { file_path: `${outside}/private.txt` } },
      { tool: 'Write', input: { file_path: `${outside}/made.txt`, content: 'Made' } },
      { tool: 'Write', input: { file_path: '/workspace/note.txt', content: 'tool-wrote' } },
      bash('python3 .claude/skills/notes/run.py > sum.txt'),
    ];
    const script = (body, turn) =>
      isJudge(body) ? gradesFor(true) : body.includes('- notes') ? steps[turn] : undefined;
    const { run, requests } = await scene(CLAUDE, files, script);
    expect((await run()).status).toBe(0);
    expect(requests.filter(isJudge).join()).toMatch(/hook-ran.*tool-wrote.*sum\.txt[^}]*42/);
    expect(requests.join()).not.toContain('private-text');
    expect(fs.readdirSync(outside)).toEqual(['private.txt']);
  });

  test('runs every case of the examples', async () => {
    const examples = Object.entries(readTree(path.join(PROJECT, 'examples')));
    const files = Object.fromEntries(examples.map(([name, text]) => [name, Buffer.from(text, 'latin1')]));
    const { run } = await scene(CLAUDE, files, (body) => (isJudge(body) ? gradesFor(true, body) : undefined));
    const { summary, skills, untested } = await run();
    expect([summary.errors, skills.length, untested]).toEqual([0, 5, []]);
    expect(skills.flatMap(({ tasks }) => tasks.map((task) => task.with.passed))).toEqual([3, 3, 3, 3]);
  });
});

test("Codex's own default model reads the skill through its JavaScript tool", async () => {
  const code = 'text((await tools.exec_command({ cmd: "cat .agents/skills/notes/SKILL.md" })).output)';
  const { run } = await scene({ ...CODEX, model: undefined }, ONE_TRIGGER, [{ code }]);
  expect((await run()).skill.triggers).toMatchObject([{ status: 'pass', triggered: 1 }]);
});

test('a skill with paths triggers once a matching file was read, and without files by its description', async () => {
  const cases = [
    { query: 'Read first', should_trigger: true, files: ['monday.txt'] },
    { query: 'Read nothing', should_trigger: false, files: ['monday.txt'] },
    { query: 'No files', should_trigger: true },
  ];
  const files = {
    ...twoSkills({ 'evals/triggers.json': JSON.stringify(cases), 'evals/monday.txt': 'Ada calls Bo.' }),
    'skills/notes/SKILL.md': skillMd({ more: 'paths:\n  - "*.txt"\n' }),
  };
  const read = { tool: 'Read', input: { file_path: 'monday.txt' } };
  const script = (body, turn) => [...(body.includes('Read first') ? [read] : []), CLAUDE.load('notes')][turn];
  const { skill, status } = await (await scene(CLAUDE, files, script)).run();
  expect(skill.triggers).toMatchObject([1, 0, 1].map((triggered) => ({ status: 'pass', triggered })));
  expect([status, skill.notes]).toEqual([0, [expect.stringContaining('"paths" is not measured')]]);
});
