import { mergeCapabilities } from '../analysis/capabilities.ts';
import { SHARED_FOLDER } from '../base/constants.ts';
import { maskCredentials } from '../base/credentials.ts';
import { compareText } from '../base/text.ts';
import type { Reach, SkillChange } from '../schemas/changes.ts';
import type { IndexEntry, Verdict } from '../schemas/skill-index.ts';
import { type ActionSettings, alteredActions, alteredPrograms, runsOwnProgram } from './compare-actions.ts';
import type { Pair } from './pair-entries.ts';

/** A skill whose files were read tells more than an index does. */
export interface ComparedSkill extends IndexEntry {
  hooks?: { value: string; withoutMatcher: string | undefined }[];
  settings?: ActionSettings;
  /** Its description is then empty, though the file may still have one. */
  hasBrokenFrontmatter?: boolean;
}

/** Sorted by name. Skills that are the same are left out. */
export function compareSkills(pairs: readonly Pair<ComparedSkill>[]): SkillChange[] {
  return pairs
    .map(describePair)
    .filter(isChanged)
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.path, b.path));
}

/** What skills and plugins have in common: who it is, what it was called, and what it says of itself. */
export function compareIdentity({
  before,
  after,
}: Pair<Pick<ComparedSkill, 'name' | 'path' | 'description' | 'version' | 'hasBrokenFrontmatter'>>) {
  const { name, path } = after ?? before;
  const status: SkillChange['status'] = !before
    ? 'added'
    : !after
      ? 'removed'
      : before.name === name
        ? 'modified'
        : 'renamed';
  return {
    name,
    path,
    status,
    ...(before && before.name !== name && { previousName: before.name }),
    ...(before && before.path !== path && { previousPath: before.path }),
    ...(before?.description !== after?.description &&
      !after?.hasBrokenFrontmatter && {
        description: { before: before?.description, after: after?.description },
      }),
    version: { before: before?.version, after: after?.version },
  };
}

function describePair(pair: Pair<ComparedSkill>): SkillChange {
  const { before, after } = pair;
  const { plugin } = after ?? before;
  const files = compareFiles(before?.contents ?? [], after?.contents ?? []);
  const shared = files.added.flatMap((path) =>
    path.startsWith(`${SHARED_FOLDER}/`) ? path.slice(SHARED_FOLDER.length + 1) : [],
  );
  return {
    ...compareIdentity(pair),
    ...(plugin && { plugin }),
    tokens: { before: before?.tokens, after: after?.tokens },
    files,
    ...(shared.length > 0 && { shared }),
    capabilities: compareReach(pair, Object.values(files).flat()),
    clientsLost: before && after ? clientsLost(before, after) : [],
  };
}

/** The same files give the same skill, even if its plugin's version moved or a newer skillquay sees more in them. */
function isChanged({ status, previousPath, files }: SkillChange): boolean {
  const touched = files.added.length + files.removed.length + files.modified.length > 0;
  return touched || status !== 'modified' || previousPath !== undefined;
}

export function compareFiles(before: IndexEntry['contents'], after: IndexEntry['contents']): SkillChange['files'] {
  const old = new Map(before.map((file) => [file.path, file]));
  const files: SkillChange['files'] = { added: [], removed: [], modified: [] };
  for (const { path, digest, executable } of after) {
    const earlier = old.get(path);
    if (!earlier) files.added.push(path);
    else if (earlier.digest !== digest || earlier.executable !== executable) files.modified.push(path);
    old.delete(path);
  }
  return { ...files, removed: [...old.keys()] };
}

function compareReach({ before, after }: Pair<ComparedSkill>, touched: string[]): SkillChange['capabilities'] {
  const [had, has] = [reachOf(before), reachOf(after)];
  const added = beyond(has, had);
  const kept = beyond(has, added);
  const changed = mergeCapabilities([
    alteredActions(kept, touched, before?.settings, after?.settings),
    runsOwnProgram(has, after?.settings) ? alteredPrograms(kept, touched) : {},
  ]);
  const hooks = withOtherMatchers(before?.hooks, after?.hooks);
  if (hooks.length > 0) added.hooks = [...new Set([...(added.hooks ?? []), ...hooks])];
  return { added, removed: beyond(had, has), ...(Object.keys(changed).length > 0 && { changed }) };
}

/** The hooks that a skill had too, but for other tools. Its entry cannot tell. */
function withOtherMatchers(had: ComparedSkill['hooks'] = [], has: ComparedSkill['hooks'] = []): string[] {
  const [whole, plain] = [new Set(had.map(({ value }) => value)), new Set(had.map((hook) => hook.withoutMatcher))];
  return has.flatMap(({ value, withoutMatcher }) =>
    plain.has(withoutMatcher) && !whole.has(value) ? maskCredentials(value) : [],
  );
}

export function reachOf(entry: IndexEntry | undefined): Reach {
  return {
    ...entry?.capabilities,
    servers: entry?.servers,
    scriptTools: entry?.scriptTools?.flatMap(({ name, allowedTools }) => [
      name,
      ...allowedTools.map((tool) => `${name}: ${tool}`),
    ]),
  };
}

/** What `reach` has and `other` has not. */
export function beyond(reach: Reach, other: Reach): Reach {
  const known = new Map(Object.entries(other));
  return Object.fromEntries(
    Object.entries(reach).flatMap(([kind, values = []]) => {
      const had = new Set(known.get(kind));
      const more = values.filter((value) => !had.has(value));
      return more.length > 0 ? [[kind, more]] : [];
    }),
  );
}

const RANK = { works: 0, partial: 1, refused: 2 };

function isWorse({ status, ignored = [], reasons = [] }: Verdict, earlier: Verdict): boolean {
  if (status !== 'partial' || earlier.status !== 'partial') return RANK[status] > RANK[earlier.status];
  // Reasons are counted, as their words change with a path or with the version of skillquay.
  return ignored.some((key) => !earlier.ignored?.includes(key)) || reasons.length > (earlier.reasons?.length ?? 0);
}

function clientsLost(before: IndexEntry, after: IndexEntry): SkillChange['clientsLost'] {
  return Object.entries(after.clients).flatMap(([client, verdict]) => {
    const earlier = before.clients[client];
    return earlier && isWorse(verdict, earlier) ? [{ client, ...verdict }] : [];
  });
}
