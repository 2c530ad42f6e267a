// Usage: [BENCH_REPO=CLONE] npm run bench [-- TOPIC...]. docs/performance.md has the method, and the other variables.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Figure } from './timing.ts';

interface Topic {
  /** `scratch` is an empty folder, removed afterwards. */
  measure(scratch: string): Promise<Figure[]> | Figure[];
}

const TOPICS = [
  'peers',
  'profile',
  'install',
  'serve',
  'mcp',
  'script-tools',
  'long-lines',
  'large-input',
  'portal-search',
  'ranking',
  'evals',
  'scale',
  'growth',
  'bump',
  'pin',
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : TOPICS;
const unknown = chosen.find((topic) => !TOPICS.includes(topic));
if (unknown) {
  console.error(`There is no topic "${unknown}". Choose from: ${TOPICS.join(', ')}.`);
  process.exit(2);
}
console.log(
  `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), on ${process.env.BENCH_REPO ?? 'generated skills'}`,
);
for (const topic of chosen) {
  const { measure }: Topic = await import(`./${topic}.ts`);
  console.log(`\n${topic}`);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'skillquay-bench-'));
  try {
    for (const { what, value } of await measure(scratch)) console.log(`  ${what.padEnd(62)}  ${value}`);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
