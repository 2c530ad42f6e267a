import { analyse, type Gap } from '../analysis/analysis.ts';
import { sourcesOf } from '../analysis/source.ts';
import { type Severity, SKILL_FILE } from '../base/constants.ts';
import { formatCount, plural } from '../base/text.ts';
import { type Checkable, fileOf } from '../plugin/plugin.ts';
import { isShared, isSigned } from '../skill/skill.ts';
import type { Problem, Rule, RuleContext } from './rule.ts';
import { RULES } from './rules/index.ts';
import { explainUnused, unusedSuppression } from './rules/repo/unused-suppression.ts';
import { type Level, lesserOf, levelsFor } from './severity.ts';
import { findSuppressions, type Suppression, silences } from './suppressions.ts';
import { isMeant, type Loss, lossOf } from './verdicts.ts';

/** Past this many findings of one rule in one skill, more would tell the author nothing. */
const MAX_FINDINGS_PER_RULE = 200;
export const MAX_PROBLEMS_SEEN = 5000;
const MAX_SUPPRESSIONS_PER_FILE = 1000;

export interface Reported {
  rule: Rule;
  level: Severity;
  problem: Problem;
  /** Relative to its owner. */
  file: string;
}

/** Writing back a text that could not be decoded would lose bytes. */
function canRewrite(owner: Checkable, file: string): boolean {
  if (owner.kind === 'skill' && file === SKILL_FILE) return owner.document.encoding !== 'unknown';
  return sourcesOf(owner).get(file)?.file.text !== undefined;
}

const isFrozen = (owner: Checkable, file: string) =>
  owner.kind === 'skill' && (isSigned(owner) || isShared(owner, file));

/** Where a problem is that names no file. */
function mainFileOf(owner: Checkable): string {
  if (owner.kind !== 'plugin') return owner.kind === 'skill' ? SKILL_FILE : owner.json.file.path;
  const [first] = [...owner.manifests, ...owner.entries];
  return first ? fileOf(owner, first) : '.';
}

/** A skill with a manifest has had its files checked already, so its plugin is left with what an entry adds. */
const withoutSkill = (owner: Checkable): Checkable =>
  owner.kind === 'plugin' && owner.extent === 'skill' ? { ...owner, files: [], sizes: [], leftOut: [] } : owner;

type Check = NonNullable<Rule['checkFiles']>;

/** The rules that look at this kind of owner, each with its own method for it, or else that for files. */
function checksBy(method: 'check' | 'checkPlugin' | 'checkMarketplace') {
  return RULES.flatMap((rule) => {
    const own = rule[method] as Check | undefined;
    const check = own ?? rule.checkFiles;
    return check ? { rule, check, isOwn: own !== undefined } : [];
  });
}
const CHECKS = { skill: checksBy('check'), plugin: checksBy('checkPlugin'), marketplace: checksBy('checkMarketplace') };

interface RunOptions {
  honourComments?: boolean;
  mostPerRule?: number | undefined;
}

/** Runs each rule that is on over one skill, plugin or marketplace, and drops what its comments silence. */
export async function runRules(
  owner: Checkable,
  context: RuleContext,
  { honourComments = true, mostPerRule = MAX_FINDINGS_PER_RULE }: RunOptions = {},
) {
  const levelOf = levelsFor(context, owner.kind === 'marketplace' ? undefined : owner);
  const [analysis, files] = [await analyse(owner, context), withoutSkill(owner)];
  const gaps: Gap[] = [...analysis.gaps];
  const ran = new Set<Rule>();
  const suppressions = new Map<string, Suppression[]>();
  for (const file of honourComments ? owner.files : []) {
    const found = findSuppressions(file);
    if (found.length > 0) suppressions.set(file.path, found.slice(0, MAX_SUPPRESSIONS_PER_FILE));
  }
  const used = new Set<Suppression>();
  const isSilenced = (rule: Rule, file: string, offset: number | undefined) => {
    const comments = rule.locked ? undefined : suppressions.get(file);
    if (!comments) return false;
    const line = offset === undefined ? undefined : sourcesOf(owner).get(file)?.lines.lineAt(offset).number;
    const comment = comments.find((each) => silences(each, rule.id, line));
    return comment !== undefined && used.add(comment).size > 0;
  };

  const reported: Reported[] = [];
  const losses: Loss[] = [];
  /** What stops a client that the plugin is for is an error, whichever rule finds it. Any other client gets a
   * verdict, and a notice if it refuses a plugin of the repository. */
  const weigh = (rule: Rule, problem: Problem): Level => {
    const { harms, message, isMistake } = problem;
    if (!harms) return levelOf(rule);
    losses.push(...harms.map((harm) => lossOf(harm, message, owner, context)));
    const meant = harms.filter((harm) => isMeant(harm, owner, analysis.declarer, context));
    if (meant.some(({ effect }) => effect !== 'drops')) return levelOf({ ...rule, severity: 'error' });
    if (meant.length > 0 || isMistake) problem.atMost ??= rule.severity === 'error' ? 'warning' : undefined;
    else if (harms.some(({ effect, entry }) => effect === 'refuses' && (!entry || entry.folder)))
      problem.atMost = 'notice';
    else return 'off';
    return levelOf(rule);
  };
  const report = (rule: Rule, problems: Iterable<Problem>) => {
    // Counted apart, so that many notices cannot crowd out an error.
    const counts = { error: 0, warning: 0, notice: 0, doubt: 0, seen: 0 };
    let groups: Map<string, Problem> | undefined;
    for (const problem of problems) {
      const file = problem.file ?? mainFileOf(owner);
      if (++counts.seen > MAX_PROBLEMS_SEEN) {
        const detail = `was not checked to its end by ${rule.id}, which stops at ${formatCount(MAX_PROBLEMS_SEEN)} findings`;
        gaps.push({ file, offset: problem.offset ?? 0, reason: 'limit', detail, isUnasked: false });
        break;
      }
      const level = weigh(rule, problem);
      if (level === 'off' || isSilenced(rule, file, problem.offset)) continue;
      // A copy is read for what it could do. Its prose and its links are not this skill's to fix.
      if (isShared(owner, file) && (!rule.checkFiles || /^(?:links|markdown)\//.test(rule.id))) continue;
      if (problem.doubt) {
        if (++counts.doubt <= mostPerRule)
          reported.push({ rule, level, problem: { ...problem, fix: undefined }, file });
        continue;
      }
      const first = problem.group && groups?.get(problem.group.key);
      if (first) {
        first.parts?.push(...(problem.parts ?? []));
        continue;
      }
      if (problem.group) {
        groups ??= new Map();
        groups.set(problem.group.key, problem);
      }
      if (isFrozen(owner, file) || (Array.isArray(problem.fix) && !canRewrite(owner, file))) problem.fix = undefined;
      if (++counts[lesserOf(level, problem.atMost)] <= mostPerRule) reported.push({ rule, level, problem, file });
      else if (!problem.atMost && !rule.judges) break;
    }
    if (!groups) return;
    for (const first of groups.values()) {
      const others = (first.parts?.length ?? 1) - 1;
      if (others > 0) first.message += ` (and ${plural(others, `more ${first.group?.noun}`)})`;
    }
  };
  for (const { rule, check, isOwn } of CHECKS[owner.kind]) {
    const isOn = levelOf(rule) !== 'off';
    if (!isOn && !rule.judges) continue;
    const found = check(isOwn ? owner : files, context, analysis);
    if (isOn && suppressions.size > 0) ran.add(rule);
    report(rule, found instanceof Promise ? await found : found);
  }

  function* unusedComments(): Iterable<Problem> {
    const didRun = (rule: Rule) => ran.has(rule) && !rule.conditional;
    for (const [file, comments] of suppressions) {
      for (const comment of comments) {
        const problem = used.has(comment) ? undefined : explainUnused(comment, RULES, didRun);
        if (problem) yield { ...problem, file };
      }
    }
  }
  if (suppressions.size > 0 && files === owner) report(unusedSuppression, unusedComments());
  return { reported, suppressions, gaps, losses };
}
