// Which versions to raise, how far and why. Nothing here writes.
import { message, option, UserError } from '../base/errors.ts';
import { relativeTo } from '../base/paths.ts';
import { compareText, listWords } from '../base/text.ts';
import { compareVersions } from '../plugin/versions.ts';
import type { Repository } from '../repo/repository.ts';
import { type Baseline, baselinesOf } from './baselines.ts';
import { candidatesIn, type Problem } from './candidates.ts';
import { type Difference, differencesOf, type State } from './differences.ts';
import { isSemver, LEVELS, type Level, raise } from './semver.ts';

export interface Choices {
  /** Only these plugins, with their skills, and these skills. With `level` or `to`, even if they did not change. */
  names?: readonly string[] | undefined;
  level?: Level | undefined;
  to?: string | undefined;
  since?: string | undefined;
}

export interface PlannedBump {
  state: State;
  /** What it was compared with. */
  before: State | undefined;
  version: string;
  differences: Difference[];
  /** The reason, where it is not that it changed. */
  cause?: string | undefined;
  /** A version that no commit has yet, and that this one takes the place of. */
  replaces?: string | undefined;
}

export interface Plan {
  bumps: PlannedBump[];
  problems: Problem[];
  /** The plugins that have no version. */
  unversioned: string[];
  /** The version that all plugins have afterwards. */
  lockstep: string | undefined;
}

const highest = (versions: string[]) => versions.filter(isSemver).sort(compareVersions).at(-1);
const levelOf = (differences: Difference[]): Level =>
  differences.some(({ verb }) => verb !== 'Changed') ? 'minor' : 'patch';

export async function planBumps(repository: Repository, choices: Choices): Promise<Plan> {
  const { names = [], to, since } = choices;
  const isLockstep = repository.config.versions?.lockstep;
  if (isLockstep && !repository.isWhole) {
    const help = "Run this in the config's folder.";
    throw new UserError('invalid_option', 'In lockstep, all plugins are bumped together', help);
  }
  const { all, named, states, problems, unversioned } = await candidatesIn(repository, names);
  const plan: Plan = { bumps: [], problems, unversioned, lockstep: undefined };
  const members = states.filter(({ owner }) => isLockstep && owner.kind === 'plugin');
  if (states.length === 0) return plan;

  const shared = highest(members.map(({ owner }) => owner.version ?? ''));
  const lockstep = shared === undefined ? undefined : { version: shared, members };
  const baselines = await baselinesOf(repository, all, states, { since, lockstep });
  const groups = [
    // Skills come first, since a skill's new version is a change to its plugin.
    ...states.filter(({ owner }) => owner.kind === 'skill').map((state) => [state]),
    ...(lockstep ? [members] : states.filter(({ owner }) => owner.kind === 'plugin').map((state) => [state])),
  ];
  const bumpedSkills = new Map<string, string>();
  for (const group of groups) {
    const isNamed = group.some(({ owner }) => named.has(owner));
    const chosen = isNamed || names.length === 0 ? { level: choices.level, to, isForced: isNamed } : {};
    const outcome = planGroup(group, baselines, chosen, bumpedSkills);
    plan.problems.push(...outcome.problems);
    plan.bumps.push(...outcome.bumps);
    for (const { owner } of outcome.bumps.map(({ state }) => state))
      if (owner.kind === 'skill') bumpedSkills.set(owner.location.folder, owner.name);
    if (group === members && outcome.problems.length === 0) plan.lockstep = outcome.bumps[0]?.version ?? shared;
  }
  plan.bumps.sort(
    ({ state: { owner: a } }, { state: { owner: b } }) => compareText(a.kind, b.kind) || compareText(a.name, b.name),
  );
  return plan;
}

/** A group shares one version: it is one plugin or skill, or all plugins in lockstep. */
function planGroup(
  group: State[],
  baselines: ReadonlyMap<State, Baseline>,
  { level, to, isForced }: Pick<Choices, 'level' | 'to'> & { isForced?: boolean },
  bumpedSkills: ReadonlyMap<string, string>,
): Pick<Plan, 'bumps' | 'problems'> {
  const compared = group.map((state) => {
    const baseline = baselines.get(state) as Baseline;
    const { before, isLate } = baseline;
    let differences = before ? differencesOf(before, state) : [];
    const skills = state.skillFolders.flatMap((folder) => bumpedSkills.get(folder) ?? []);
    if (before && differences.length === 0 && skills.length > 0)
      differences = [{ verb: 'Changed', kind: 'skill', names: skills }];
    return { ...baseline, state, differences, cause: isLate ? 'It is new since the version last moved' : undefined };
  });
  // A patch that is yet to be committed covers every change but one that asks for a minor.
  const isRaised = compared.some((each) => each.isRaised && each.before);
  const needed = compared
    .flatMap(({ differences, isLate }) => (isLate ? 'minor' : differences.length > 0 ? levelOf(differences) : []))
    .filter((each) => !isRaised || (each === 'minor' && (level ?? to) === undefined));
  const isDue = needed.length > 0 || (isForced && (level ?? to) !== undefined);
  const current = highest(group.map(({ owner }) => owner.version ?? ''));
  // A chosen level counts from the last commit, so that a second run does nothing, and one with a higher level corrects it.
  const committed = highest(compared.map((each) => each.committed ?? ''));
  const from = level && needed.length === 0 ? committed : current;
  const step = level ?? LEVELS.findLast((each) => needed.includes(each)) ?? 'patch';
  const used = new Set(compared.flatMap((each) => each.used));
  let raised = from && raise(from, step, { isChosen: !!level });
  while (raised && used.has(raised.replace(/^v/, ''))) raised = raise(raised, step);
  const version = isDue ? (to ?? highest([raised ?? '', current ?? ''])) : current;

  const problems = compared.flatMap(({ state: { owner, repository }, agreed }): Problem | [] => {
    const help = message`Choose one: skillquay bump ${owner.name} ${option('to', 'VERSION')}`;
    const stated = owner.version ?? '';
    const shown = (file: string) => relativeTo(repository.tree.folder, file);
    if (isDue && to !== undefined) {
      const isLower = isSemver(stated) && compareVersions(to, stated) < 0;
      return isLower ? { owner, message: `${to} is below its version, ${stated}`, help: 'Choose a higher one.' } : [];
    }
    // A run that was killed has written the new version in some places. This one finishes it.
    const strays = owner.places.filter((place) => place.version !== stated && !(agreed && place.version === version));
    if (strays.length > 0) {
      const places = [...owner.places.slice(0, 1), ...strays].map((each) => `${each.version} in ${shown(each.file)}`);
      return { owner, message: `Its version is ${listWords(places)}`, help };
    }
    if (isSemver(stated) || (!isDue && group.length === 1)) return [];
    return { owner, message: `It needs a new version, but "${stated}" is not of the form 1.2.3`, help };
  });
  if (version === undefined || problems.length > 0) return { bumps: [], problems };
  const bumps = compared
    .filter(({ state }) => state.owner.places.some((place) => place.version !== version))
    .map(({ state, before, differences, cause, committed }) => {
      const replaces = committed === state.owner.version ? undefined : state.owner.version;
      const otherwise = group.length > 1 ? 'It has one version with the other plugins' : 'You asked for it';
      return {
        state,
        before,
        version,
        replaces,
        differences,
        cause: differences.length > 0 ? undefined : (cause ?? otherwise),
      };
    });
  return { bumps, problems };
}
