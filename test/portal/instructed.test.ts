import { expect, test } from 'vitest';
import { instructedBy } from '../../src/portal/instructed.ts';
import { SkillFile } from '../../src/skill/skill-file.ts';

test.each([
  ['NPX tool', true],
  [`n'p'"x" tool`, true],
  ['np\\x tool', true],
  ['A=np && ${A}x tool', true],
  ['/usr/bin/PIP3.12 install tool', true],
  ['Report tool', false],
])('code that does not look like a command is listed if it fetches: %s', async (code, fetches) => {
  const file = new SkillFile('SKILL.md', Buffer.from(`Text.\n\n\`\`\`\n${code}\n\`\`\`\n`));
  expect((await instructedBy([file], ['SKILL.md'])).fetches.map(({ text }) => text)).toEqual(fetches ? [code] : []);
});
