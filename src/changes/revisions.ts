import { isDeepStrictEqual } from 'node:util';
import { digestOf } from '../base/digest.ts';
import { UserError } from '../base/errors.ts';
import { readGit } from '../base/git.ts';
import { compareText } from '../base/text.ts';
import { mapSkills } from '../check/map-skills.ts';
import { RULES } from '../check/rules/index.ts';
import { validateLevels } from '../check/severity.ts';
import type { Plugin, PluginOutline } from '../plugin/plugin.ts';
import { changedPaths } from '../repo/changed-paths.ts';
import { readSettings } from '../repo/config-file.ts';
import type { Location } from '../repo/discover.ts';
import { type Repository, repositoryOver } from '../repo/repository.ts';
import { sourceAt, type Tree, treeOver } from '../repo/tree.ts';
import { descriptionOf, versionOf } from '../skill/details.ts';
import { evalsDigestOf } from '../skill/evals.ts';
import { isWhole, type Skill } from '../skill/skill.ts';
import { contentsOf, digestOfFiles } from '../skill/skill-file.ts';
import { asCheckedOut } from './as-checked-out.ts';
import { type Pair, pairEntries } from './pair-entries.ts';

/** Enough of a skill to tell whether it changed, and to know it again after a move or a rename. */
function identify(skill: Skill, location: Location) {
  const { name, path, hidden, document, files } = skill;
  // A copy, since a slice of a string would keep the whole file in memory.
  const identity = structuredClone({
    name,
    path,
    hidden,
    plugin: skill.plugin?.name,
    pluginPath: skill.plugin?.path,
    description: descriptionOf(document),
    body: document.body.trim() && digestOf(document.body),
    version: versionOf(skill),
    contents: contentsOf(files),
    digest: digestOfFiles(files),
    evals: evalsDigestOf(skill),
    /** Whether the digest covers all that the skill has. */
    isWhole: isWhole(skill.leftOut),
  });
  return { ...identity, location };
}

export type SkillIdentity = ReturnType<typeof identify>;

function identifyPlugin(
  plugin: Plugin,
  outline: PluginOutline,
  skills: ReadonlyMap<string | undefined, SkillIdentity>,
) {
  const { name, path, version, description = '', hidden, files, skills: members, leftOut, entries } = plugin;
  const contents = [
    ...contentsOf(files),
    ...members.flatMap(
      ({ folder, skillPath }) =>
        skills.get(skillPath)?.contents.map((file) => ({ ...file, path: `${folder}/${file.path}` })) ?? [],
    ),
  ].sort((a, b) => compareText(a.path, b.path));
  // An entry can declare hooks and servers too.
  const digest = digestOf(JSON.stringify([contents, entries.map(({ value }) => value)]));
  return { name, path, version, description, hidden, contents, digest, isWhole: isWhole(leftOut), outline };
}

export type PluginIdentity = ReturnType<typeof identifyPlugin>;

/** One folder, as it is now and as it was at an earlier revision. */
export interface Revisions {
  revision: string;
  base: Repository;
  head: Repository;
  /** What is wrong with the settings of the base, which then has stand-ins for them. */
  baseFault: UserError | undefined;
  /** Every skill of either, with its other self if it has one. */
  pairs: Pair<SkillIdentity>[];
  pluginPairs: Pair<PluginIdentity>[];
  /** From the root: each file, link and submodule that differs. */
  changedPaths(): string[];
}

/** Whether it has the same files in the same place. */
export function isUntouched({ before, after }: Pair<{ path: string; digest: string }>): boolean {
  return before?.path === after?.path && before?.digest === after?.digest;
}

/** Those of the head that are new or differ. */
export function touched<Identity extends SkillIdentity | PluginIdentity>(pairs: Pair<Identity>[]): Identity[] {
  return pairs.flatMap((pair) => (pair.after && !(isUntouched(pair) && pair.after.isWhole) ? [pair.after] : []));
}

/** `onSame` sees each skill that is the same in both, and in the same plugin, while its files are in memory. */
export async function openRevisions(
  head: Repository,
  revision: string,
  configFile?: string,
  onSame?: (skill: Skill, location: Location) => Promise<void> | void,
): Promise<Revisions> {
  const inMemory = new Map<string, Buffer>();
  const { root, folder, source } = head.tree;
  const stored = asCheckedOut(await sourceAt(head.tree, revision), head.tree, inMemory);
  const { base, baseFault } = await openBase(head, treeOver(stored, root, folder, true), configFile);
  const readAndKeep = (file: string) => inMemory.set(file, source.read(file)).get(file) as Buffer;

  const inBase = new Map(base.locations.map((location) => [location.folder, location]));
  const known = new Map<Location, SkillIdentity>();
  const compare = async (skill: Skill, location: Location) => {
    const identity = identify(skill, location);
    const earlier = inBase.get(location.folder);
    const was = earlier && base.loadPackaged(earlier);
    inMemory.clear();
    const isSame = isDeepStrictEqual(was, skill);
    if (was) known.set(earlier, isSame ? { ...identity, location: earlier } : identify(was, earlier));
    if (isSame) await onSame?.(skill, location);
    return identity;
  };
  const after = await mapSkills(head, head.locations, compare, undefined, readAndKeep);
  const before = base.locations.map((each) => known.get(each) ?? identify(base.loadPackaged(each), each));
  return {
    revision,
    base,
    baseFault,
    head,
    pairs: pairEntries(before, after),
    pluginPairs: pairEntries(await identifyPlugins(base, before), await identifyPlugins(head, after)),
    changedPaths: () => changedPaths(head.tree, revision, stored),
  };
}

/** For two repositories of which neither is a work tree. */
export async function revisionsOf(base: Repository, head: Repository, changed: string[]): Promise<Revisions> {
  const skillsOf = (side: Repository) => side.locations.map((each) => identify(side.loadPackaged(each), each));
  const [before, after] = [skillsOf(base), skillsOf(head)];
  return {
    revision: '',
    base,
    baseFault: undefined,
    head,
    pairs: pairEntries(before, after),
    pluginPairs: pairEntries(await identifyPlugins(base, before), await identifyPlugins(head, after)),
    changedPaths: () => changed,
  };
}

async function identifyPlugins(repository: Repository, skills: readonly SkillIdentity[]) {
  const byPath = new Map(skills.map((skill) => [skill.path, skill]));
  const identities: PluginIdentity[] = [];
  for (const outline of repository.plugins)
    identities.push(identifyPlugin(await repository.loadPlugin(outline), outline, byPath));
  return identities;
}

/** The same folder at an earlier revision. A broken config there must not stop the change that fixes it. */
async function openBase(repository: Repository, tree: Tree, configFile?: string) {
  try {
    const base = await repositoryOver(tree, await readSettings(tree, configFile));
    validateLevels(RULES, base);
    return { base, baseFault: undefined };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Today's config says which skills there were. The rules fall back to their defaults.
    const { skills, exclude, hidden } = repository.config;
    return {
      base: await repositoryOver(tree, { ...repository, config: { skills, exclude, hidden } }),
      baseFault: error,
    };
  }
}

/** Where HEAD parted from `revision`, so that what its branch has gained since does not show as a change of ours. */
export function forkPointOf({ tree }: Repository, revision: string): string {
  try {
    return readGit(tree.root, ['merge-base', '--end-of-options', revision, 'HEAD']).toString().trim();
  } catch {
    // A shallow clone may know no common commit. If the revision itself is unknown, opening it says so.
    return revision;
  }
}
