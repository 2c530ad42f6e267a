// A value is text in which a mark stands for each part that is not known yet. Code has a list of the values it may take.
// The marks are Unicode's noncharacters, which are set aside for such use.
import { oncePerText } from '../../base/once.ts';

/** The path of the program's own file. */
export const SELF = '\uFDD0';
export const PLUGIN = '\uFDD1';
export const SKILL = '\uFDD2';
/** The user's project, where most clients start a command. */
export const PROJECT = '\uFDD3';
/** Parts the items of a list, and the words that a shell splits. */
export const BREAK = '\uFDD4';
export const UNKNOWN = '\uFDD5';
/** These are unknown too. */
export const DOWNLOADED = '\uFDD6';
export const DECODED = '\uFDD7';

export const ANY_UNKNOWN = /[\uFDD5-\uFDD7]/;
export const ANY_MARK = /[\uFDD0-\uFDD7]/;
const OWN_PATH = /[\uFDD0-\uFDD2][^\uFDD0-\uFDD4\n"'`;:,)]*/g;

const MOST_VALUES = 16;
const LONGEST_VALUE = 20_000;

/** Without repeats. What is past the limits becomes unknown, so that running it is a gap. */
export function anyOf(values: readonly string[]): string[] {
  if (values.length < 2 && (values[0]?.length ?? 0) <= LONGEST_VALUE) return values.slice();
  const distinct = [...new Set(values.map((value) => (value.length > LONGEST_VALUE ? UNKNOWN : value)))];
  return distinct.length > MOST_VALUES ? [...distinct.slice(0, MOST_VALUES - 1), UNKNOWN] : distinct;
}

/** Each way to join one value of each part. */
export function joined(parts: readonly string[][], between = ''): string[] {
  let values = parts[0] ?? [''];
  for (const right of parts.slice(1)) {
    const pairs: string[] = [];
    for (const a of values) for (const b of right) pairs.push(a + between + b);
    values = anyOf(pairs);
  }
  return values;
}

/** What comes out of something that is not understood. It is still a download if a download went in. */
export const madeFrom = (inputs: readonly string[]) =>
  (inputs.some(hasDownload) ? DOWNLOADED : '') + (inputs.some(hasDecoded) ? DECODED : '') || UNKNOWN;
const hasDownload = (value: string) => value.includes(DOWNLOADED);
const hasDecoded = (value: string) => value.includes(DECODED);

/** The paths in a value that start from the program, its skill or its plugin. A space may end one, or be in it. */
export const ownPathsIn = (value: string) =>
  value.match(OWN_PATH)?.flatMap((path) => [...new Set([path, path.replace(/\s.*/, '')])]) ?? [];

export const PLUGIN_VARIABLE = '(?:(?:CLAUDE|CURSOR|COPILOT|CODEX)_)?PLUGIN_ROOT|extensionPath';
const SET_BY_CLIENTS: [name: RegExp, value: string][] = [
  [new RegExp(`^(?:${PLUGIN_VARIABLE})$`), PLUGIN],
  [/^CLAUDE_SKILL_DIR$/, SKILL],
  [/^(?:\w+_)?PROJECT_DIR$|^workspacePath$/, PROJECT],
  [/^(?:(?:CLAUDE|CURSOR|COPILOT|CODEX)_)?PLUGIN_DATA$/, '~/plugin-data'],
  [/^(?:\/|pathSeparator)$/, '/'],
  [/^ARGUMENTS$/, UNKNOWN],
];

export const setByClient = oncePerText((name) => SET_BY_CLIENTS.find(([pattern]) => pattern.test(name))?.[1], 500);

export const valueOfVariable = (name: string) => setByClient(name) ?? (name === 'HOME' ? '~' : UNKNOWN);

/** A command line that a shell reads as exactly these words. */
export const asCommandLine = (words: readonly string[]) =>
  words.map((word) => `'${word.replaceAll("'", `'"'"'`)}'`).join(' ');
