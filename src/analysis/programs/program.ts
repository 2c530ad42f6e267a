// What reading a program tells, in any language. It is plain data, and does not depend on where the file is.
import type { GapReason } from '../../base/constants.ts';
import { shorten } from '../../base/text.ts';
import { ANY_UNKNOWN, DECODED, DOWNLOADED } from './values.ts';

/** The first three are parsed. The others are told apart as far as their comments and variables differ. */
export type Language = 'shell' | 'python' | 'javascript' | 'powershell' | 'batch' | 'fish' | 'php' | 'c' | 'other';

export interface Mention {
  value: string;
  offset: number;
}

/** A place where a program runs, imports or reads a file. */
export interface Use {
  how: 'run' | 'import' | 'read';
  /** Values for the paths that it tries, the likeliest first. */
  paths: string[];
  written: string;
  offset: number;
  /** The language of the interpreter that is given the file. */
  language?: Language | undefined;
  /** No interpreter stands before it, so it must be executable. */
  isDirect?: boolean | undefined;
  /** The program is ready for it to be missing, or makes it, or it is one of several, or may be a library. */
  isOptional?: boolean | undefined;
  /** For a package.json: the scripts that are run. */
  scripts?: string[] | undefined;
}

export interface Program {
  uses: Use[];
  /** Each simple command of shell code, as it is written. */
  commands: (Mention & { words: number })[];
  /** Code that it hands to another interpreter. */
  inline: (Mention & { language: Language })[];
  hosts: Mention[];
  /** The environment variables that it reads and has not set. */
  variables: Mention[];
  /** The packages and images that it fetches and runs, each after the name of its runner. */
  packages: Mention[];
  /** For JavaScript: the packages that it imports, and is not ready to do without. */
  libraries: Mention[];
  /** Where it runs code that a reviewer cannot read. */
  unseen: { kind: 'download' | 'encoded'; offset: number }[];
  /** Paths that shell code tests for, or makes. */
  ready: Mention[];
  /** Paths that a shell would split at a space in the plugin's folder. */
  unquoted: Mention[];
  /** `detail` follows the file's name in a sentence. */
  gaps: { reason: GapReason; detail: string; offset: number }[];
  /** For Python: the standard modules that it uses and never imports. */
  unimported: Mention[];
  /** For Python: the names that it passes to `tools.execute`. */
  toolCalls: Mention[];
}

export const emptyProgram = (): Program => ({
  uses: [],
  commands: [],
  inline: [],
  hosts: [],
  variables: [],
  packages: [],
  libraries: [],
  unseen: [],
  ready: [],
  unquoted: [],
  gaps: [],
  unimported: [],
  toolCalls: [],
});

/** Whether a command of shell code only prints its words. */
export const isMessage = ({ value }: Mention) => /^(?:echo|printf) /.test(value);

/** Adds all that `inner` has. `place` gives its offsets in the outer text. */
export function addProgram(outer: Program, inner: Program, place: (offset: number) => number): Program {
  for (const key of Object.keys(inner) as (keyof Program)[]) {
    const list: { offset: number }[] = outer[key];
    for (const item of inner[key]) list.push({ ...item, offset: place(item.offset) });
  }
  return outer;
}

/** Where a part of `code` stands in `text`, which has it from `from` on, perhaps with quotes, escapes or indents. */
export const placeIn = (text: string, from: number, code: string) => (offset: number) => {
  const start = /^[\w${}/.:-]{1,40}/.exec(code.slice(offset, offset + 40).replace(/^["']/, ''))?.[0];
  const near = start ? text.slice(from + offset, from + 2 * offset + 200).indexOf(start) : -1;
  return near === -1 ? from : from + offset + near;
};

/** Notes that a value is run as code. Gives whether enough of it is known to be read. */
export function noteCode(program: Program, value: string, written: string, offset: number): boolean {
  if (value.includes(DOWNLOADED)) program.unseen.push({ kind: 'download', offset });
  if (value.includes(DECODED)) program.unseen.push({ kind: 'encoded', offset });
  const isKnown = /\w/.test(value) || !ANY_UNKNOWN.test(value);
  if (!isKnown) program.gaps.push(madeAtRunTime('runs code', written, offset));
  return isKnown;
}

export const madeAtRunTime = (act: string, written: string, offset: number): Program['gaps'][number] => ({
  reason: 'run-time',
  detail: `${act} that is made at run time: ${shorten(written.replace(/\s+/g, ' '), 100)}`,
  offset,
});

export const TOO_COMPLEX = { reason: 'limit', detail: 'is too large or too complex to parse', offset: 0 } as const;
