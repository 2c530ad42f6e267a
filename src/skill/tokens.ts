import { SKILL_FILE } from '../base/constants.ts';
import { descriptionOf } from './details.ts';
import type { Skill } from './skill.ts';

/** An estimate: four ASCII characters to a token, and one token for each CJK character. docs/testing.md has its error. */
function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 4 + extraBytes * 0.375);
}

/** Always loaded. */
export function metadataTokens(skill: Skill): number {
  return estimateTokens(`${skill.name}: ${descriptionOf(skill.document)}`);
}

/** Loaded when the skill is triggered. */
export function instructionTokens(skill: Skill): number {
  return estimateTokens(skill.document.body);
}

/** Loaded on demand. */
export function resourceTokens(skill: Skill): number {
  return skill.files.reduce((sum, { path, text }) => sum + (path === SKILL_FILE ? 0 : estimateTokens(text ?? '')), 0);
}
