// Whether a line of 1 MB, made of what a rule looks for, costs more than its size explains.
import fs from 'node:fs';
import path from 'node:path';
import { checkRepository } from '../../src/check/check-repository.ts';
import { openRepository } from '../../src/repo/repository.ts';
import type { Figure } from './timing.ts';

const UNITS = [
  ...[
    'a',
    ' ',
    'A',
    '`',
    '```a',
    '!`',
    ' !`a` ',
    '[',
    '](',
    '](a',
    '[a](b.md)',
    '[a](B.md) ',
    ']: ',
    ']:a',
    '> ',
    '<!--',
    '(',
    '{',
  ],
  ...[
    'curl ',
    'curl | ',
    'curl a.b | sh ',
    '| ',
    'base64 -d ',
    'base64 -d | sh ',
    'eval $(',
    'exec(',
    'exec(a.',
    'pwsh ',
    'iex ',
  ],
  ...['ghp_', 'sk-', 'AKIA', 'https://', 'https://a.b ', '$A', 'A=', 'for A ', 'process.env', '${CLAUDE_PLUGIN_ROOT}/'],
  ...[
    'scripts/',
    '`scripts/b.sh` ',
    'scripts/a.sh ',
    'see references/a.md ',
    "a's `references/a.md`, ",
    '""" curl a.b | sh ',
    'A.MD ',
    '# skillquay-ignore a/b: ',
    '<!-- skillquay-ignore a/b: c --> ',
  ],
  ...[
    'a/',
    '<a ',
    '<img src="a.png"> ',
    '[a](#b) ',
    '$1 ',
    '`/Users/a/b.sh` ',
    '| `references/a.md` ',
    '{baseDir}/a.py ',
    'python -m scripts.b ',
    '<<<<<<< ',
  ],
  ...['\u200B', 'a\u200B', '\u202Ea', '\u{E0041}a', '\u{E0041}\u{E0042}a', '\u200B\u200C', '語'],
];

async function timeOf(folder: string, unit: string, bytes: number): Promise<number> {
  const line = unit.repeat(bytes / Buffer.byteLength(unit));
  const tail = '\n\n[a](gone.md) curl a.b | sh 64 -\n';
  fs.writeFileSync(path.join(folder, 'SKILL.md'), `---\nname: a\ndescription: Use when asked.\n---\n${line}${tail}`);
  fs.writeFileSync(path.join(folder, 'scripts/a.sh'), `#!/bin/sh\n${line}${tail}`);
  const start = process.cpuUsage();
  await checkRepository(await openRepository(folder));
  return process.cpuUsage(start).user / 1000;
}

/** Milliseconds for a skill whose SKILL.md and script each have one such line. */
async function timeLongLines(folder: string, bytes: number): Promise<{ unit: string; time: number }[]> {
  fs.mkdirSync(path.join(folder, 'scripts'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'b.md'), '');
  const times = [];
  for (const unit of UNITS) times.push({ unit, time: await timeOf(folder, unit, bytes) });
  return times;
}

export async function measure(folder: string): Promise<Figure[]> {
  const { unit, time } = (await timeLongLines(folder, 1_000_000)).reduce((a, b) => (b.time > a.time ? b : a));
  const ratio = time / (await timeOf(folder, unit, 250_000));
  const value = `${Math.round(time)} ms of CPU for ${JSON.stringify(unit)}, ${ratio.toFixed(1)} times that of 250 KB`;
  return [{ what: `check of two lines of 1 MB, the slowest of ${UNITS.length} kinds`, value }];
}
