import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { generatePlugins } from './generate-plugins.ts';
import { makeInput } from './input.ts';
import { CLI, compare, type Figure, timeInTurn } from './timing.ts';

/** A short job varies more, so it gets more rounds. */
const ROUNDS = { build: 5, check: 9, start: 21 };
const ZIP_LOOP =
  'mkdir "$0"; for skill in skills/*/; do skill=${skill%/}; (cd "$skill" && zip -qr "$0/${skill##*/}.zip" .); done';

function installPeers(): string[] {
  const prefix = path.join(import.meta.dirname, '../../.cache/peers');
  const programs = ['skill-check', 'claudelint'].map((name) => path.join(prefix, 'node_modules/.bin', name));
  const peers = ['skill-check@1.2.0', 'claude-code-lint@0.5.0'];
  if (!programs.every(fs.existsSync))
    execFileSync('npm', ['install', '--prefix', prefix, '--no-save', '--ignore-scripts', ...peers]);
  return programs;
}

/** A clone in $BENCH_PLUGINS, else 100 generated plugins. */
function pluginsIn(folder: string): string {
  if (process.env.BENCH_PLUGINS) return path.resolve(process.env.BENCH_PLUGINS);
  generatePlugins(folder, 100);
  return folder;
}

export function measure(scratch: string): Figure[] {
  const [skillCheck = '', claudelint = ''] = installPeers();
  const plugins = pluginsIn(path.join(scratch, 'plugins'));
  const hasGh = spawnSync('gh', ['skill', 'publish', '--help']).status === 0;
  const [cwd, out] = [path.join(scratch, 'repository'), path.join(scratch, 'out')];
  const oneSkill = path.join('skills', fs.readdirSync(makeInput(cwd)).sort()[0] ?? '');
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgSign=false'];
  execFileSync('git', [...author, 'commit', '-qm', 'Add skills'], { cwd });
  fs.appendFileSync(path.join(cwd, oneSkill, 'SKILL.md'), '\nOne more line.\n');
  const job = (...command: string[]) => ({
    command,
    cwd,
    prepare: () => fs.rmSync(out, { recursive: true, force: true }),
  });
  const node = process.execPath;
  const ours = (...args: string[]) => job(node, CLI, ...args);
  const bySkillCheck = (folder: string) =>
    job(node, skillCheck, 'check', folder, '--no-security-scan', '--no-installs');
  const byClaudelint = (folder: string) => job(node, claudelint, 'check-all', '--no-cache', '--cwd', folder);
  const [check, peer, nearest, gh] = timeInTurn(
    [
      ours('check', 'skills'),
      bySkillCheck('skills'),
      byClaudelint(cwd),
      ...(hasGh ? [job('gh', 'skill', 'publish', '--dry-run')] : []),
    ],
    ROUNDS.check,
  );
  const [ofPlugins, linter] = timeInTurn([ours('check', plugins), byClaudelint(plugins)], ROUNDS.build);
  const scripts = process.env.BENCH_SCRIPTS && path.resolve(process.env.BENCH_SCRIPTS);
  const ofScripts = scripts && timeInTurn([ours('check', scripts), bySkillCheck(scripts)], ROUNDS.build);
  const [since, whole] = timeInTurn(
    [ours('check', 'skills', '--since', 'HEAD', '--only-new'), ours('check', 'skills')],
    ROUNDS.check,
  );
  const build = ['build', 'skills', '--skip-invalid', '--out', out];
  const [packages, portal, zip] = timeInTurn(
    [ours(...build, '--no-site'), ours(...build), job('sh', '-c', ZIP_LOOP, out)],
    ROUNDS.build,
  );
  const [one, bare] = timeInTurn([ours('check', oneSkill), job(node, '-e', '0')], ROUNDS.start);
  return Object.entries({
    'check / skill-check': compare(check, peer),
    'check of many scripts / skill-check': ofScripts ? compare(...ofScripts) : 'not measured: needs $BENCH_SCRIPTS',
    'check / claudelint': compare(check, nearest),
    'check of plugins / claudelint': compare(ofPlugins, linter),
    'check / gh skill publish --dry-run': gh ? compare(check, gh) : 'not measured: needs a gh with "gh skill"',
    'check --since HEAD --only-new, one skill changed / check': compare(since, whole),
    'build --no-site / zip loop': compare(packages, zip),
    'build / zip loop': compare(portal, zip),
    'check of one skill / node -e 0': compare(one, bare),
  }).map(([what, value]) => ({ what, value }));
}
