import { SEVERITIES, type Severity } from '../base/constants.ts';
import { UserError } from '../base/errors.ts';
import { didYouMean } from '../base/nearest.ts';
import type { RepositoryView } from '../repo/repository-view.ts';
import type { RuleLevels } from '../schemas/config.ts';
import type { Skill } from '../skill/skill.ts';
import type { Rule } from './rule.ts';

export type Level = Severity | 'off';

const wildcardOf = (rule: Rule) => `${rule.id.slice(0, rule.id.indexOf('/'))}/*`;

export function lesserOf(a: Severity, b: Severity | undefined): Severity {
  return b && SEVERITIES.indexOf(b) > SEVERITIES.indexOf(a) ? b : a;
}

/** Refuses a config that names an unknown rule, or one that cannot be changed. */
export function validateLevels(rules: readonly Rule[], { config, configPlace }: RepositoryView): void {
  const sections: [PropertyKey[], RuleLevels | undefined][] = [
    [['rules'], config.rules],
    ...(config.overrides ?? []).map((each, index): [PropertyKey[], RuleLevels] => [
      ['overrides', index, 'rules'],
      each.rules,
    ]),
  ];
  const known = new Set(rules.flatMap((rule) => [rule.id, wildcardOf(rule)]));
  for (const [keys, levels] of sections) {
    for (const id of Object.keys(levels ?? {})) {
      const { file, line, column } = configPlace([...keys, id]);
      if (!known.has(id)) {
        const help = didYouMean(id, known) ?? 'Run "skillquay rules" for the list.';
        throw new UserError('invalid_config', `${file}:${line}:${column}: There is no rule "${id}"`, help);
      }
      if (rules.some((rule) => rule.locked && rule.id === id)) {
        const help = 'Remove this line. To skip a skill, list its folder under "exclude:".';
        throw new UserError(
          'invalid_config',
          `${file}:${line}:${column}: "${id}" is always an error, since packages and the index rest on it`,
          help,
        );
      }
    }
  }
}

const byDefault = (rule: Rule): Level => (rule.locked ? 'error' : rule.severity);

/** The level of each rule for one skill, or for the repository. An id beats GROUP/*, and a later override beats both. */
export function levelsFor(repository: RepositoryView, skill?: Pick<Skill, 'name' | 'path'>): (rule: Rule) => Level {
  const { rules, overrides = [] } = repository.config;
  const applying = overrides.filter(({ skills }) => skill && repository.selects(skills, skill));
  const layers = [...(rules ? [rules] : []), ...applying.map((each) => each.rules)];
  if (layers.length === 0) return byDefault;
  return (rule) =>
    rule.locked
      ? 'error'
      : layers.reduce<Level>((level, layer) => layer[rule.id] ?? layer[wildcardOf(rule)] ?? level, rule.severity);
}
