import { oncePerText } from '../../base/once.ts';
import { baseName } from '../../base/paths.ts';
import type { Language } from './program.ts';

const INTERPRETERS: [name: RegExp, language: Language][] = [
  [/^(?:[bd]?a|k|z)?sh$/, 'shell'],
  [/^(?:python|pypy|py|uv)$/, 'python'],
  [/^(?:node|nodejs|bun|deno|tsx|ts-node|zx)$/, 'javascript'],
  [/^(?:pwsh|powershell)$/, 'powershell'],
  [/^fish$/, 'fish'],
  [/^php$/, 'php'],
  [/^(?:swift|java|kotlin|scala|groovy|dart)$/, 'c'],
  [/^(?:ruby|perl|lua|rscript|julia|osascript|tclsh|nu|elixir|[cw]script)$/, 'other'],
];

const ENDINGS: [ending: RegExp, language: Language][] = [
  [/\.(?:(?:[bd]?a|k|z)?sh|bats)$/i, 'shell'],
  [/\.pyw?$/i, 'python'],
  [/\.(?:[cm]?[jt]s|[jt]sx)$/i, 'javascript'],
  [/\.psm?1$/i, 'powershell'],
  [/\.(?:bat|cmd|vbs)$/i, 'batch'],
  [/\.fish$/i, 'fish'],
  [/\.php$/i, 'php'],
  [/\.(?:go|rs|java|kts?|scala|groovy|csx?|fsx?|swift|dart|c|cc|cpp)$/i, 'c'],
  [/\.(?:rb|pl|lua|applescript|awk|tcl|nu|r|jl|exs?|ipynb)$/i, 'other'],
];

/** As the tables have it: /usr/bin/python3.12 and Python.exe are both python. */
export const programName = (word: string) =>
  baseName(word)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$|(?<=python|pypy|pip|php|lua|perl)[\d.]+$/g, '');

export const languageRunBy = (name: string) => INTERPRETERS.find(([pattern]) => pattern.test(name))?.[1];

const languageOfLast = oncePerText((last) => ENDINGS.find(([ending]) => ending.test(last))?.[1], 500);
export const languageOfEnding = (path: string) => languageOfLast(path.slice(path.lastIndexOf('.')));

/** Rust starts a file with `#![`. */
export const shebangOf = (text: string) => /^\uFEFF?#!(?!\[)(.{0,200})/.exec(text)?.[1];

/** From `#!`, else from the interpreter that it is given to, else from its ending. Undefined if it is no program. */
export function languageOf(path: string, text: string, startedAs?: Language): Language | undefined {
  const shebang = shebangOf(text)?.split(/\s+/);
  if (shebang) return shebang.map((word) => languageRunBy(programName(word))).find(Boolean) ?? 'other';
  // A batch file that starts with a here-document is written for a shell too.
  return startedAs ?? (text.startsWith(': <<') && /\.cmd$/i.test(path) ? 'shell' : languageOfEnding(path));
}
