// Each plugin and skill as it was when its version last moved.
import { posix } from 'node:path';
import { CONFIG_FILE } from '../base/constants.ts';
import { message, option, UserError } from '../base/errors.ts';
import { groupBy } from '../base/group.ts';
import { once } from '../base/once.ts';
import { join } from '../base/paths.ts';
import { listWords } from '../base/text.ts';
import { asCheckedOut } from '../changes/as-checked-out.ts';
import { pairEntries } from '../changes/pair-entries.ts';
import { forkPointOf } from '../changes/revisions.ts';
import { type Repository, repositoryOver } from '../repo/repository.ts';
import { fromRoot, treeOver } from '../repo/tree.ts';
import { askGit, branchEndsOf } from '../setup/git-facts.ts';
import { type State, stateOf } from './differences.ts';
import { History } from './history.ts';
import { movesOf } from './moves.ts';
import { isPatchOf } from './semver.ts';
import { type Versioned, versionedIn } from './versioned.ts';

export interface Baseline {
  /** The version in the last commit, or at `since`. Undefined for what is new. */
  committed: string | undefined;
  /** Absent if the version has moved since then, or if it was not there. */
  before?: State | undefined;
  /** It came after the lockstep version last moved. */
  isLate?: boolean;
  /** Its version has moved, but in no commit yet. `before` is then the last commit. */
  isRaised?: boolean;
  /** Whether all its places agreed in that commit. */
  agreed: boolean;
  /** Versions that users may have already: those with a tag, and the one before this. It is higher after a rollback. */
  used: string[];
}

/** Today's config says what is a skill, so that a change to the config alone is none to a plugin. */
function repositoryAt(head: Repository, history: History, age: number, only?: readonly string[]) {
  const { root, folder } = head.tree;
  const source = asCheckedOut(history.sourceAt(age), head.tree, new Map());
  const settings = { ...head, readOtherConfigs: async () => head.otherConfigs };
  return repositoryOver(treeOver(source, root, folder, true), settings, only);
}

/** The earlier self of each of `owners`, through renames and moves. */
function earlierSelves(earlier: Versioned[], owners: readonly Versioned[]): Map<Versioned, Versioned | undefined> {
  const pairs = (['plugin', 'skill'] as const).flatMap((kind) => {
    const pairable = (all: readonly Versioned[]) =>
      all
        .filter((each) => each.kind === kind)
        .map((self) => ({ name: self.name, path: self.path, contents: [], self }));
    return pairEntries(pairable(earlier), pairable(owners));
  });
  return new Map(pairs.flatMap(({ before, after }) => (after ? [[after.self, before?.self]] : [])));
}

/**
 * On a branch, a version that the default branch has too is traced there. Otherwise merging that branch in would seem to
 * have released what this one changed before.
 */
function startsOf({ tree: { root, hasGit } }: Repository): string[] {
  const starts = hasGit ? branchEndsOf(root) : [];
  if (starts.length > 0) return starts;
  const help = 'Commit it to git. A version is raised for what changes after that.';
  throw new UserError('unknown_revision', `${root} has no commit to compare with`, help);
}

/** `all` are the owners in the work tree, and `states` those to look up. `lockstep` are compared with one commit. */
export async function baselinesOf(
  head: Repository,
  all: readonly Versioned[],
  states: readonly State[],
  { since, lockstep }: { since: string | undefined; lockstep: { version: string; members: State[] } | undefined },
): Promise<Map<State, Baseline>> {
  const baselines = new Map<State, Baseline>();
  let pending = states;
  const tags = groupBy(askGit(head.tree.root, 'tag', '--list', '--no-column', '*--v*'), (tag) =>
    tag.replace(/--v\d.*/, ''),
  );
  const starts = since === undefined ? startsOf(head) : [forkPointOf(head, since)];
  for (const start of starts) {
    if (pending.length === 0) break;
    const history = await History.open(head.tree, start);
    const atStart = earlierSelves(versionedIn(await repositoryAt(head, history, 0)), all);
    const unmoved = new Map<State, Versioned>();
    for (const state of pending) {
      const earlier = atStart.get(state.owner);
      const agreed = earlier?.places.every(({ version }) => version === earlier.version) ?? false;
      const used = tags.get(state.owner.name)?.map((tag) => tag.slice(`${state.owner.name}--v`.length)) ?? [];
      baselines.set(state, { committed: earlier?.version, agreed, used });
      if (earlier?.places[0] && earlier.version === state.owner.version) unmoved.set(state, earlier);
    }
    for (const { places } of unmoved.values()) history.watched.add(places[0]?.file ?? '');
    const ages =
      since === undefined ? agesOf(history, unmoved, baselines) : new Map([...unmoved.keys()].map((each) => [each, 0]));
    for (const state of since === undefined && start === starts.at(-1) ? pending : []) {
      const baseline = baselines.get(state) as Baseline;
      baseline.isRaised = isPatchOf(baseline.committed, state.owner.version);
      if (baseline.isRaised) ages.set(state, 0);
    }

    const members = lockstep?.members.filter((state) => pending.includes(state)) ?? [];
    const leaders = members.filter(({ owner }) => owner.version === lockstep?.version);
    const sharedAge = Math.max(...leaders.map((state) => ages.get(state) ?? -1));
    for (const state of members) {
      if (sharedAge >= 0) ages.set(state, sharedAge);
      else ages.delete(state);
    }

    for (const [state, before] of await statesAt(head, history, ages, all)) {
      Object.assign(baselines.get(state) as Baseline, { before, isLate: !before });
    }
    pending = pending.filter((state) => !ages.has(state));
  }
  return baselines;
}

function agesOf(
  history: History,
  unmoved: ReadonlyMap<State, Versioned>,
  baselines: ReadonlyMap<State, Baseline>,
): Map<State, number> {
  const moves = [...unmoved].flatMap(([state, owner]) => {
    const [last] = movesOf(history, owner);
    if (last?.replaced) baselines.get(state)?.used.push(last.replaced.replace(/^v/, ''));
    return last ? { state, ...last } : [];
  });
  const oldest = moves.filter(({ isOldest }) => isOldest).map(({ state }) => state.owner.name);
  if (oldest.length > 0 && history.isCutOff()) {
    throw new UserError(
      'unknown_revision',
      `This clone is shallow, and lacks the commit in which the version of ${listWords(oldest)} last moved`,
      message`Run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0". To compare with one commit, use ${option('since', 'REF')}.`,
    );
  }
  return new Map(moves.map(({ state, age }) => [state, age]));
}

const privateIn = once(async (bytes: Buffer) => {
  try {
    const { hidden = [], exclude = [] } = (await import('../repo/parse-config.ts')).parseConfig(
      bytes,
      CONFIG_FILE,
    ).config;
    return [...hidden, ...exclude];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
});

/** Today's `hidden`, with all that the config of that commit kept private. Undefined if that is no more. */
async function hiddenAt({ config, configPath, configFolder }: Repository, history: History, age: number) {
  const { hidden = [], exclude = [] } = config;
  const bytes = history.read(configPath ?? join(configFolder, CONFIG_FILE), age);
  const more = bytes ? (await privateIn(bytes)).filter((each) => ![...hidden, ...exclude].includes(each)) : [];
  return more.length > 0 ? [...hidden, ...more] : undefined;
}

/** A hidden skill is most often deleted together with its line in the config, and a changelog must still not name it. */
function asPublishedBy(repository: Repository, state: State): State {
  const components = state.components.map((each) =>
    each.kind === 'skill' &&
    repository.isHidden({ name: each.name, path: posix.join(state.owner.path, each.path ?? '') })
      ? { ...each, isHidden: true }
      : each,
  );
  return { ...state, repository, components };
}

async function statesAt(
  head: Repository,
  history: History,
  ages: ReadonlyMap<State, number>,
  all: readonly Versioned[],
) {
  const folderOf = ({ owner }: State) => fromRoot(head.tree, owner.path);
  const marketplaces = head.marketplaces.map(({ path, json }) => join(fromRoot(head.tree, path), json.file.path));
  history.prefetch(
    [...ages].flatMap(([state, age]) =>
      [...marketplaces, ...state.contents.map(({ path }) => join(folderOf(state), path))].map((file) => ({
        file,
        age,
      })),
    ),
  );
  const found = new Map<State, State | undefined>();
  for (const [age, group] of groupBy(ages.keys(), (state) => ages.get(state) as number)) {
    const folders = group.flatMap((state) => [folderOf(state), ...state.skillFolders]);
    let repository = await repositoryAt(head, history, age, folders);
    let only: string[] | undefined = folders;
    const there = versionedIn(repository);
    const isAt = ({ kind, name, path }: Versioned) =>
      there.find((each) => each.kind === kind && each.name === name && each.path === path);
    let selves = new Map(group.map(({ owner }) => [owner, isAt(owner)]));
    // One was moved or renamed since, so the whole commit is searched.
    if ([...selves.values()].includes(undefined)) {
      only = undefined;
      repository = await repositoryAt(head, history, age);
      selves = earlierSelves(versionedIn(repository), all);
    }
    const hidden = await hiddenAt(head, history, age);
    const published =
      hidden && (await repositoryAt({ ...head, config: { ...head.config, hidden } }, history, age, only));
    for (const state of group) {
      const earlier = selves.get(state.owner);
      const before = earlier && (await stateOf(repository, earlier));
      found.set(state, before && published ? asPublishedBy(published, before) : before);
    }
  }
  return found;
}
