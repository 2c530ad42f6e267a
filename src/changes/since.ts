// Gives the report that whole checks of both revisions would. The base is checked only where it can differ and matter.
import { checkPlugins, completeCheck, type OnProgress } from '../check/check-repository.ts';
import { type CheckedSkill, type Checker, type CheckOptions, createChecker } from '../check/checker.ts';
import { mapSkills, withThreadFor } from '../check/map-skills.ts';
import type { Question } from '../check/questions.ts';
import { assembleReport } from '../check/report.ts';
import { keyOf } from '../plugin/plugin.ts';
import type { Repository } from '../repo/repository.ts';
import { type ComparedReport, compareFindings, historyOf, type Narrowing, ownerOf } from './compare-findings.ts';
import { openRevisions, type Revisions, touched } from './revisions.ts';

export interface SinceOptions extends Narrowing, Pick<CheckOptions, 'targets'> {
  configFile?: string | undefined;
  onProgress?: OnProgress | undefined;
  /** Also checks the base of all that changed, to learn which findings are gone. */
  withFixed?: boolean;
}

/** By folder, the skills that have the same files at the base, with what the rules asked about their surroundings. */
type Same = Map<string, { checked: CheckedSkill; questions: Question[] }>;

export const checkSince = (head: Repository, revision: string, options: SinceOptions) =>
  withThreadFor(head.locations.length + head.plugins.length, () => checkBoth(head, revision, options));

async function checkBoth(
  head: Repository,
  revision: string,
  options: SinceOptions,
): Promise<{ report: ComparedReport; revisions: Revisions }> {
  const settings = { targets: options.targets, uncapped: options.onlyNew };
  const same: Same = new Map();
  // History has nothing to say about a skill that is the same, so it is checked while its files are in memory.
  const plain = createChecker(head, settings);
  const revisions = await openRevisions(head, revision, options.configFile, async (skill, { folder }) => {
    const questions: Question[] = [];
    same.set(folder, { checked: await plain.checkSkill(skill, questions), questions });
  });
  const checker = createChecker(head, { ...settings, ...historyOf(revisions) });
  const skills = await checkSkills(head, checker, (folder) => same.get(folder)?.checked, options.onProgress);
  const report = await completeCheck(head, checker, skills);
  const owners = new Set(report.findings.map(ownerOf));
  for (const plugin of options.withFixed ? touched(revisions.pluginPairs) : []) owners.add(keyOf(plugin));
  const baseFindings = owners.size > 0 || options.withFixed ? await checkBase(revisions, same, owners, settings) : [];
  return { report: compareFindings(report, baseFindings, revisions, options), revisions };
}

/** The results for all skills, in the repository's order. Only those that are not `known` are read. */
async function checkSkills(
  repository: Repository,
  { checkSkill }: Checker,
  known: (folder: string) => CheckedSkill | undefined,
  onProgress?: OnProgress,
) {
  const results = repository.locations.map(({ folder }) => known(folder));
  const others = repository.locations.filter((_, at) => !results[at]);
  const checked = (await mapSkills(repository, others, (skill) => checkSkill(skill), onProgress)).reverse();
  return results.flatMap((result) => result ?? checked.pop() ?? []);
}

/** Of the skills and plugins that stayed the same, only `owners` can have a finding that matters. */
async function checkBase({ base, pluginPairs }: Revisions, same: Same, owners: Set<string>, settings: CheckOptions) {
  const checker = createChecker(base, settings);
  const skills = await checkSkills(base, checker, (folder) => {
    const { checked, questions = [] } = same.get(folder) ?? {};
    return checked && (!owners.has(checked.summary.path) || checker.answersAlike(questions)) ? checked : undefined;
  });
  const plugins = pluginPairs.flatMap(({ before, after }) =>
    before && after && owners.has(keyOf(after)) ? before.outline : [],
  );
  return (await assembleReport(checker, skills, [], await checkPlugins(base, checker, plugins))).findings;
}
