import { distance } from 'fastest-levenshtein';
import { BEHAVIOUR_KEYS, SPEC_KEYS } from '../../../skill/keys.ts';
import { exampleSkill, type Field, type Problem, type Rule, type SkillDocument } from '../kit.ts';

const KNOWN = [...SPEC_KEYS, ...BEHAVIOUR_KEYS];
const REQUIRED = ['name', 'description'];
/** Other programs use the key `tools` for other things. */
const NAMES_A_TOOL = /^\[?"(?:(?:Read|Write|Edit|Bash|Grep|Glob|WebFetch|WebSearch|Task|Agent|Skill)\b|mcp__)/;

const lettersOf = (key: string) => key.toLowerCase().replace(/[-_\s]/g, '');
const sorted = (letters: string) => [...letters].sort().join('');

/** Short keys have real words as neighbours (agents, path, mode), so only their case and their order may differ. */
function isTypoOf(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 2) return false;
  const apart = distance(typed, known);
  if (apart <= 2 && typed[0] === known[0] && sorted(typed) === sorted(known)) return true;
  if (known.length < 7 || ['context', 'arguments'].includes(known)) return false;
  return apart <= (known.length < 11 ? 1 : 2);
}

export function meantBy(key: string): string | undefined {
  // With a colon in it, the key holds the start of its value, which a new name would wipe out.
  if (KNOWN.includes(key) || /[:：]/.test(key)) return undefined;
  return KNOWN.find((known) => isTypoOf(lettersOf(key), lettersOf(known)));
}

/** Whether it can only be a slip. A near key may be another word, as allowed-roots, incompatibility and licensee are. */
function isSlipOf(key: string, known: string): boolean {
  const [typed, meant] = [lettersOf(key), lettersOf(known)];
  // People put an underscore before a key to turn it off.
  if (!/^[a-z]/i.test(key)) return false;
  const apart = distance(typed, meant);
  const onlyLacksLetters = apart === meant.length - typed.length;
  if (onlyLacksLetters || sorted(typed) === sorted(meant)) return true;
  if (apart > 1 || typed.startsWith(meant) || typed.endsWith(meant)) return false;
  const at = [...meant].findIndex((letter, index) => letter !== typed[index]);
  const words = known.split(/[-_]/);
  const isInitial = words.some((_, count) => words.slice(0, count).join('').length === at);
  return !isInitial || typed.length > meant.length;
}

export function renaming({ fields }: SkillDocument, field: Field, meant: string): Problem {
  const found = {
    offset: field.keyStart,
    subject: field.key,
    message: `Clients read "${meant}", and pass over "${field.key}"`,
  };
  const hasRival = fields.some((other) => other !== field && (other.key === meant || meantBy(other.key) === meant));
  if (hasRival) return { ...found, help: `Keep one of the two, and spell it ${meant}` };
  if (!isSlipOf(field.key, meant)) return { ...found, help: `If it is a typo, rename the key to ${meant}` };
  const fix = [{ start: field.keyStart, end: field.keyEnd, text: meant }];
  return { ...found, help: `Rename the key to ${meant}`, fix };
}

/** For the rule that misses a required key: the key that stands in its place. */
export function misspellingOf(document: SkillDocument, key: string): Problem | undefined {
  const field = document.fields.find((each) => meantBy(each.key) === key);
  return field && renaming(document, field, key);
}

export const misspeltKey: Rule = {
  id: 'yaml/misspelt-key',
  severity: 'warning',
  summary: 'A key looks like a typo of one that clients read',
  why: 'Clients silently ignore unknown keys, so the setting has no effect.',
  example: {
    before: exampleSkill({ more: 'allowed_tools: Read' }),
    after: exampleSkill({ more: 'allowed-tools: Read' }),
  },
  *check({ document }) {
    const has = (key: string) => document.fields.some((field) => field.key === key);
    for (const field of document.fields) {
      const meant = meantBy(field.key);
      if (meant && (has(meant) || !REQUIRED.includes(meant))) yield renaming(document, field, meant);
      // It has no fix, since an agent's key limits tools, and a skill's allows them without asking.
      if (field.key === 'tools' && NAMES_A_TOOL.test(JSON.stringify(field.value) ?? '')) {
        const message = '"tools" is a key of agents, which clients pass over in a skill';
        const help = 'Remove it. To let the skill use these tools without asking, list them under allowed-tools.';
        yield { offset: field.keyStart, subject: field.key, message, help };
      }
    }
  },
};
