// Where the CPU time of `check` goes. It runs on one core, so that all its work is on the thread that is profiled.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import type { Profiler, Runtime } from 'node:inspector';
import path from 'node:path';
import { oncePerText } from '../../src/base/once.ts';
import { makeInput } from './input.ts';
import type { Figure } from './timing.ts';

/** By the source file of the code that was running. The first that matches. */
const PARTS: [name: string, file: RegExp][] = [
  ['Node: its start, loading the code, and file calls', /^(?:node:|\(program\))/],
  ['Collecting garbage', /^\(garbage collector\)/],
  ['The YAML parser', /node_modules\/yaml\//],
  ['The Markdown parser', /node_modules\/(?:markdown-it|mdurl|entities)\//],
  ['The parsers of Python, JavaScript and shell', /^wasm:|node_modules\/(?:.*tree-sitter|.*acorn|unbash)/],
  ['Following values through programs and commands', /^src\/analysis\/programs\//],
  ['The rest of the analysis: links, paths and what leads where', /^src\/analysis\//],
  ['The rules, and the search for credentials', /^src\/(?:check\/|base\/credentials)/],
  ['Finding and loading skills and plugins, and all else', /^/],
];
const RUNS = 3;

/** The source file of each line of a bundle. */
const sourcesIn = oncePerText((url) => {
  let source = '';
  const lines = fs.readFileSync(new URL(url), 'utf8').split('\n');
  return lines.map((line) => {
    source = /^\/\/(?:#region)? ((?:src|node_modules)\/\S+)$/.exec(line)?.[1] ?? source;
    return source;
  });
});

const sourceOf = ({ url, lineNumber }: Runtime.CallFrame) =>
  url.startsWith('file:') ? sourcesIn(url)[lineNumber] : url;

/** The part of each sample. A built-in function, or a pattern, counts for its caller. */
function partsOf({ nodes, samples = [] }: Profiler.Profile): string[] {
  const callers = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id] as const)));
  const sources = new Map<number | undefined, string>();
  for (const { id, callFrame } of nodes) {
    const own = callFrame.functionName.startsWith('(') ? callFrame.functionName : sourceOf(callFrame);
    sources.set(id, own || (sources.get(callers.get(id)) ?? ''));
  }
  return samples
    .map((id) => sources.get(id) ?? '')
    .flatMap((source) => (source === '(idle)' ? [] : (PARTS.find(([, file]) => file.test(source))?.[0] ?? [])));
}

function profile(cli: string, folder: string, into: string): string[] {
  const command = [process.execPath, '--cpu-prof', `--cpu-prof-dir=${into}`, cli, 'check', folder];
  for (let run = 0; run < RUNS; run++) {
    const { status, stderr, error } = spawnSync('taskset', ['-c', '0', ...command], { maxBuffer: 2 ** 30 });
    if (error || (status !== 0 && status !== 1)) throw new Error(`taskset did not run check: ${error ?? stderr}`);
  }
  return fs.readdirSync(into).flatMap((file) => partsOf(JSON.parse(fs.readFileSync(path.join(into, file), 'utf8'))));
}

export function measure(scratch: string): Figure[] {
  if (process.platform !== 'linux') return [{ what: 'check', value: 'not measured: needs Linux' }];
  const bundle = path.join(scratch, 'dist');
  const script = path.join(import.meta.dirname, '../bundle.ts');
  execFileSync(process.execPath, [script, bundle, '--readable'], { stdio: 'inherit' });
  const folders = [makeInput(path.join(scratch, 'repository')), process.env.BENCH_SCRIPTS ?? []].flat();
  const profiles = folders.map((folder, at) =>
    profile(path.join(bundle, 'cli.js'), folder, path.join(scratch, `${at}`)),
  );
  const share = (parts: string[], name: string) =>
    `${Math.round((100 * parts.filter((part) => part === name).length) / parts.length)}%`;
  return PARTS.map(([what]) => ({ what, value: profiles.map((parts) => share(parts, what)).join(', ') }));
}
