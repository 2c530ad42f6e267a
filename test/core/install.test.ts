import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { oldestNode } from '../../scripts/oldest-node.ts';
import { VERSION } from '../../src/base/version.ts';
import { BUNDLE, PROJECT, runProgram } from '../support/cli.ts';
import { commit, git, scratch, skillsAt, writeFiles } from '../support/repo.ts';

async function succeed(program, args, options) {
  const { status, stdout, stderr } = await runProgram(program, args, options);
  expect(status, stderr).toBe(0);
  return stdout;
}

// Offline, with an empty cache: an install that needed any other package would fail.
const npm = (cwd, ...args) => succeed('npm', [...args, '--offline', '--cache', scratch(), '--no-audit'], { cwd });

let checkout;
beforeAll(async () => {
  checkout = scratch();
  for (const name of ['package.json', 'package-lock.json', 'action.yml', 'skillquay.schema.json', 'LICENSE']) {
    fs.cpSync(path.join(PROJECT, name), path.join(checkout, name), { recursive: true });
  }
  fs.cpSync(BUNDLE, path.join(checkout, 'dist'), { recursive: true });
  await succeed(process.execPath, [path.join(PROJECT, 'scripts/declarations.ts'), path.join(checkout, 'dist')]);
  git(checkout, 'init', '-q');
  commit(checkout);
});

const pack = async () => path.join(checkout, (await npm(checkout, 'pack', '--silent')).trim());

test.each([
  ['npm pack', pack],
  ['a git URL', () => `git+file://${checkout}`],
])('installed from %s, it runs init, check and build on the oldest Node', async (_title, source) => {
  const home = scratch();
  fs.cpSync(path.join(PROJECT, 'examples/skills'), path.join(home, 'skills'), { recursive: true });
  fs.copyFileSync(path.join(PROJECT, 'examples/skillquay.yml'), path.join(home, 'skillquay.yml'));
  await npm(home, 'install', '--prefix', home, await source());
  expect(fs.readdirSync(path.join(home, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'skillquay',
  ]);

  const env = { PATH: `${path.dirname(oldestNode())}${path.delimiter}${process.env.PATH}` };
  for (const args of [['init', '--uses', 'acme/skillquay'], ['check'], ['build']])
    await succeed(path.join(home, 'node_modules/.bin/skillquay'), args, { cwd: home, env });
  expect(fs.readFileSync(path.join(home, '.github/workflows/skillquay.yml'), 'utf8')).toContain(
    `uses: acme/skillquay@v${VERSION}`,
  );
  expect(fs.readFileSync(path.join(home, 'skillquay-out/site/skills/csv-profile/index.html'), 'utf8')).toContain(
    'Measure before you describe',
  );
});

test('from the tarball, TypeScript that calls the Node API type-checks and runs, and a wrong option does not', async () => {
  const home = scratch();
  writeFiles(home, {
    ...skillsAt('skills/notes'),
    'package.json': '{ "type": "module" }',
    'right.ts': `import { build, check } from 'skillquay';
const report = await check({ dir: '.', target: ['codex'] });
const errors: number = report.summary.errors;
const { index, siteDir } = await build({ out: 'out' });
const names: string[] = index.skills.map((skill) => skill.name);
console.log(JSON.stringify({ errors, names, siteDir }));`,
    'wrong.ts': `import { build, check } from 'skillquay';
await check({ dri: '.' });
await check({ target: ['no-such-client'] });
const name: number | undefined = (await build()).index.skills[0]?.name;`,
  });
  await npm(home, 'install', await pack());
  const flags = ['--strict', '--skipLibCheck', 'false', '--module', 'nodenext', '--target', 'es2022'];
  const tsc = path.join(PROJECT, 'node_modules/typescript/bin/tsc');
  const { stdout } = await runProgram(process.execPath, [tsc, ...flags, 'right.ts', 'wrong.ts'], { cwd: home });
  expect(stdout.match(/^\S+?(?=,\d+\): error)|^error.*/gm), stdout).toEqual(['wrong.ts(2', 'wrong.ts(3', 'wrong.ts(4']);

  const { siteDir, ...result } = JSON.parse(await succeed(oldestNode(), ['right.js'], { cwd: home }));
  expect(result).toEqual({ errors: 0, names: ['notes'] });
  expect(fs.existsSync(path.resolve(home, siteDir, 'skills/notes/index.html'))).toBe(true);

  // These resolved before the package had "exports".
  const { resolve } = createRequire(path.join(home, 'right.js'));
  const installed = path.join(fs.realpathSync(home), 'node_modules/skillquay');
  for (const file of ['package.json', 'skillquay.schema.json', 'action.yml', 'dist/cli.js', 'dist/action.js']) {
    expect(resolve(`skillquay/${file}`)).toBe(path.join(installed, file));
    expect(resolve(`skillquay/${file.replace(/\.js(on)?$/, '')}`)).toBe(path.join(installed, file));
  }
});
