import { formatMessage, message, option, UserError } from '../base/errors.ts';
import { relativeTo } from '../base/paths.ts';
import { openSkills, type Repository, type RepositoryOptions } from '../repo/repository.ts';
import type { Bumps } from '../schemas/bumps.ts';
import { outgrownRanges } from '../versions/dependants.ts';
import { subjectOf } from '../versions/differences.ts';
import { applyEdits, type Edit, editsOf } from '../versions/edits.ts';
import { type Choices, planBumps } from '../versions/plan.ts';
import { isSemver, LEVELS, levelBetween } from '../versions/semver.ts';

export interface BumpOptions extends RepositoryOptions {
  /** Only these plugins, with their skills, and these skills. With a level or `to`, even if they did not change. */
  names?: string[] | undefined;
  /** By default, what changed decides. */
  major?: boolean | undefined;
  minor?: boolean | undefined;
  patch?: boolean | undefined;
  /** The exact version. */
  to?: string | undefined;
  /** Compare with where HEAD parted from this revision, and read no other history. */
  since?: string | undefined;
  /** Write nothing. */
  dryRun?: boolean | undefined;
}

/** Raises the version of each plugin and skill that changed since its version last moved. */
export async function bump(options: BumpOptions): Promise<Bumps> {
  const { to } = options;
  const level = LEVELS.find((each) => options[each]);
  const [one, other] = [...LEVELS, 'to' as const].filter((each) => options[each]);
  if (one && other)
    throw new UserError(
      'invalid_option',
      message`${option(one)} cannot be used with ${option(other)}`,
      'Leave out one of them.',
    );
  if (to !== undefined && !isSemver(to))
    throw new UserError(
      'invalid_option',
      message`${option('to')} cannot be "${to}"`,
      'Write it as 1.2.3 or 2.0.0-rc.1.',
    );
  const repository = await openSkills(options);
  const { bumps, edits } = await prepareBumps(repository, { ...options, level });
  if (!options.dryRun) await applyEdits(repository.tree.root, edits);
  return bumps;
}

/** What `bump` would say and write. */
export async function prepareBumps(
  repository: Repository,
  choices: Choices = {},
): Promise<{ bumps: Bumps; edits: Edit[] }> {
  const plan = await planBumps(repository, choices);
  const { edits, filesOf, otherFiles } = editsOf(repository, plan);
  const shown = (file: string) => relativeTo(repository.tree.folder, file);
  const bumps: Bumps = {
    formatVersion: 1,
    bumps: plan.bumps.map((planned) => {
      const { state, version: after, differences, cause } = planned;
      const { name, kind, path, version: before = '' } = state.owner;
      const reasons = cause ? [cause] : differences.map((each) => `${each.verb} ${subjectOf(each)}`);
      const files = filesOf.get(planned)?.map(shown) ?? [];
      return { name, kind, path, before, after, level: levelBetween(before, after), reasons, files };
    }),
    otherFiles: otherFiles.map(shown),
    problems: plan.problems.map(({ owner: { name, kind }, message, help }) => ({
      name,
      kind,
      message,
      help: formatMessage(help),
    })),
    warnings: outgrownRanges(repository, plan),
    unversioned: plan.unversioned,
  };
  return { bumps, edits };
}
