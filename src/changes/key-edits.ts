// What changed in frontmatter, JSON or YAML, key by key.
import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../analysis/actions.ts';
import { sourceOf } from '../analysis/source.ts';
import { ADDRESS_KEYS } from '../plugin/components.ts';
import type { JsonObject } from '../plugin/json-file.ts';
import type { Edit } from '../schemas/changes.ts';
import { isRecord } from '../skill/frontmatter.ts';

export interface KeyChange {
  at: string[];
  before: unknown;
  after: unknown;
}

const DEEPEST = 8;
const LONG_LIST = 100;
const SECRET = /^(?:env|environment|\w*headers)$|(?:token|secret|password|api.?key)$/i;

export const isSecret = (key: string) => SECRET.test(key);

export const statusOf = ({ before, after }: { before?: unknown; after?: unknown }): Edit['status'] =>
  before === undefined ? 'added' : after === undefined ? 'removed' : 'modified';

/** Each value that differs, below any object. A list is one value. */
export function keyChanges(before: unknown, after: unknown, at: string[] = []): KeyChange[] {
  if (isDeepStrictEqual(before, after)) return [];
  const [was, now] = [before, after].map((side = {}) => (isRecord(side) ? new Map(Object.entries(side)) : undefined));
  if (!was || !now || at.length === DEEPEST) return [{ at, before, after }];
  return [...new Set([...now.keys(), ...was.keys()])].flatMap((key) =>
    keyChanges(was.get(key), now.get(key), [...at, key]),
  );
}

/** A value as text, without what may be secret in it. */
export const shownValue = (value: unknown): string | undefined =>
  typeof value === 'string'
    ? value
    : JSON.stringify(value, (key, inner) => (SECRET.test(key) ? '…' : inner))?.replace(/(?<!\\)","/g, '", "');

/** Of two long lists, only the items that differ. */
function shownValues(before: unknown, after: unknown): (string | undefined)[] {
  // Where the type changes, quotes show which side is the text.
  const isRetyped = before !== undefined && after !== undefined && typeof before !== typeof after;
  const whole = [before, after].map((side) => (isRetyped && typeof side === 'string' ? `"${side}"` : shownValue(side)));
  if (!Array.isArray(before) || !Array.isArray(after) || whole.join().length < LONG_LIST) return whole;
  const own = (list: unknown[], other: unknown[]) => {
    const known = new Set(other.map((item) => JSON.stringify(item)));
    return `[${['…', ...list.filter((item) => !known.has(JSON.stringify(item))).map(shownValue)].join(', ')}]`;
  };
  return [own(before, after), own(after, before)];
}

/** `place` is the object that has the key now, if it is known where that stands. */
export function keyEdit(
  change: KeyChange,
  file: string,
  place: JsonObject | undefined,
  verdict: 'calm' | 'power' | 'unknown',
): Edit {
  const { at } = change;
  // The path and the query of a server's address may hold a secret.
  const isAddress = ADDRESS_KEYS.includes(at.at(-1) ?? '') && /^mcp$|servers$/i.test(at.at(-3) ?? '');
  const [before, after] = isAddress || at.some(isSecret) ? [] : shownValues(change.before, change.after);
  const offset = place && (place.json.offsetOf([...place.at, ...at], 'key') ?? place.json.offsetOf(place.at));
  const line = place && offset !== undefined ? sourceOf(place.json.file)?.lines.lineAt(offset).number : undefined;
  const kind = verdict === 'unknown' ? 'unknown-key' : 'key';
  return {
    kind,
    status: statusOf(change),
    needsReview: verdict !== 'calm',
    file,
    line,
    key: at.join('.'),
    before,
    after,
  };
}

/** What an object has besides its actions, which are compared as such. */
export function withoutActions(object: JsonObject | undefined, actions: readonly Action[]): unknown {
  const taken = new Set(
    actions.flatMap(({ kind, settings, commands }) => {
      if (!settings || settings.json !== object?.json) return [];
      const isItem = (kind === 'module' || kind === 'install') && commands.length === 0;
      const paths = isItem ? [settings.at] : Object.keys(settings.value).map((key) => [...settings.at, key]);
      // Its group has its matcher.
      return [...paths, ...(kind === 'hook' ? [[...settings.at.slice(0, -2), 'matcher']] : [])].map((at) =>
        at.join('\n'),
      );
    }),
  );
  const rest = (value: unknown, at: readonly (string | number)[]): unknown => {
    if (taken.has(at.join('\n'))) return undefined;
    if (!(value instanceof Object) || Object.keys(value).length === 0) return value;
    const kept = Object.entries(value)
      .map(([key, inner]) => [key, rest(inner, [...at, key])] as const)
      .filter(([, inner]) => inner !== undefined);
    if (kept.length === 0) return undefined;
    return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  };
  return object && (taken.size > 0 ? rest(object.json.items ?? object.value, object.at) : object.value);
}
