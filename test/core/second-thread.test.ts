import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { mapSkills } from '../../src/check/map-skills.ts';
import { openRepository } from '../../src/repo/repository.ts';
import { CLI, runProgram } from '../support/cli.ts';
import { makeRepo, readTree, scratch, skillMd, skillsAt } from '../support/repo.ts';

const PRELOAD = new URL('cores.mjs', import.meta.url).href;

async function buildOn(cores, root, ...flags) {
  const [out, log] = [path.join(scratch(), 'out'), path.join(scratch(), 'log')];
  fs.writeFileSync(log, '');
  const { status, stderr } = await runProgram(
    process.execPath,
    ['--import', PRELOAD, CLI, 'build', root, ...flags, '--out', out],
    { env: { CORES: cores, WORK_LOG: log } },
  );
  expect(status, stderr).toBe(0);
  return { files: readTree(out), moved: [...new Set(fs.readFileSync(log, 'utf8').match(/.+/g))].sort() };
}

test('two threads write the same release as one', async () => {
  const skills = Array.from({ length: 40 }, (_, at) => ({
    [`skills/s${at}/SKILL.md`]: skillMd({ name: `s${at}`, body: `Run \`python a.py\` for ledger${at}.\n` }),
    ...(at % 3 === 0 && { [`skills/s${at}/a.py`]: `${'a = 1\n'.repeat(50 * at)}b = (\n` }),
  }));
  const root = makeRepo(Object.assign({}, ...skills));
  const [one, two] = [await buildOn('1', root, '--no-site'), await buildOn('2', root, '--no-site')];
  expect([one.moved, two.moved]).toEqual([[], ['deflate', 'program', 'searchWords']]);
  expect(one.files['release/index.json'].match(/"scripts\/syntax"/g)).toHaveLength(14);
  expect(two.files).toEqual(one.files);
});

test('two threads write the same portal as one', async () => {
  const skills = Array.from({ length: 40 }, (_, at) => ({
    [`skills/s${at}/SKILL.md`]: skillMd({ name: `s${at}`, body: 'Read [the guide](guide.md). ![Plan](plan.svg)\n' }),
    [`skills/s${at}/guide.md`]: `# Guide ${at}\n\n<kbd>K</kbd> [Next](../s${(at + 1) % 40}/guide.md)\n`,
    [`skills/s${at}/setup.md`]: `Run \`npx tool${at}@1.0.0\`.\n\n[note]: # (Round up ${at}.)\n`,
    [`skills/s${at}/plan.svg`]: `<svg id="s${at}"/>`,
  }));
  const root = makeRepo(Object.assign({}, ...skills));
  const [one, two] = [await buildOn('1', root), await buildOn('2', root)];
  expect(two.moved).toEqual(expect.arrayContaining(['markdown', 'texts']));
  expect(two.files['site/skills/s7/index.html']).toContain('npx tool7@1.0.0');
  expect(two.files['site/skills/s7/files/setup.md.html']).toContain('<code>[note]: # (Round up 7.)</code>');
  expect(two.files['site/skills/s7/index.html']).toContain(`src="data:image/svg+xml;base64,${btoa('<svg id="s7"/>')}"`);
  expect(two.files['site/skills/s7/files/guide.md.html']).toContain(
    'Guide 7</h2>\n<p><kbd>K</kbd> <a href="../../s8/files/guide.md.html">Next</a>',
  );
  expect(two.files).toEqual(one.files);
});

/** Checks 30 skills with a broken script each, on two cores, after `code` has run. */
function checkAfter(code) {
  const skills = Array.from({ length: 30 }, (_, at) => ({
    [`skills/s${at}/SKILL.md`]: skillMd({ name: `s${at}`, body: 'Run `python a.py`.\n' }),
    [`skills/s${at}/a.py`]: 'b = (\n',
  }));
  const preload = `import threads from 'node:worker_threads'; import module from 'node:module';
    const { Worker } = threads; ${code}; module.syncBuiltinESMExports();`;
  const flags = ['--import', PRELOAD, '--import', `data:text/javascript,${encodeURIComponent(preload)}`];
  return runProgram(
    process.execPath,
    [...flags, CLI, 'check', makeRepo(Object.assign({}, ...skills)), '--format=json'],
    {
      env: { CORES: '2', WORK_LOG: path.join(scratch(), 'log') },
    },
  );
}
const threadRuns = (code) => `threads.Worker = function () { return new Worker('${code}', { eval: true }) }`;

test.each([
  ['cannot start', 'threads.Worker = function () { throw new Error("No threads") }'],
  ['crashes', threadRuns('throw new Error("Broken")')],
  ['ends without a word', threadRuns('')],
])('the first thread does the work if the second %s', async (_title, code) => {
  const { stdout, stderr } = await checkAfter(code);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).findings.filter(({ rule }) => rule === 'scripts/syntax')).toHaveLength(30);
});

test('a check that never ends is no pass', async () => {
  const { status } = await checkAfter('threads.Worker = class { on() { return this } postMessage() {} }');
  expect(status).toBe(13);
});

test('a failure is thrown only once the work on other skills has ended', async () => {
  const repository = await openRepository(makeRepo(skillsAt('a', 'b', 'c')));
  const slow = Promise.withResolvers();
  const ended = [];
  const result = mapSkills(repository, repository.locations, async ({ name }) => {
    if (name === 'b') {
      setTimeout(slow.resolve, 20);
      throw new Error('The disk is full');
    }
    await slow.promise;
    ended.push(name);
  });
  await expect(result).rejects.toThrow('The disk is full');
  expect(ended).toEqual(['a']);
});
