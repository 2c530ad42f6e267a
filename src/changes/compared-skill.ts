import { type AnalysisContext, analyse } from '../analysis/analysis.ts';
import { actionFacts } from '../analysis/capabilities.ts';
import { packSkill } from '../release/pack-skill.ts';
import type { Skill } from '../skill/skill.ts';
import { settingsOf } from './compare-actions.ts';
import type { ComparedSkill } from './compare-entries.ts';

export async function comparedSkill(skill: Skill, around?: AnalysisContext): Promise<ComparedSkill> {
  const analysis = await analyse(skill, around);
  const hooks = analysis.actions
    .filter(({ kind }) => kind === 'hook')
    .flatMap((hook) => {
      const plain = actionFacts(hook, false);
      return actionFacts(hook, true).map(({ value }, at) => ({ value, withoutMatcher: plain[at]?.value }));
    });
  const { entry } = await packSkill(skill, [], { around });
  return {
    ...entry,
    hooks: structuredClone(hooks),
    settings: settingsOf(analysis),
    hasBrokenFrontmatter: !skill.document.frontmatter,
  };
}
