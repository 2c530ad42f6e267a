import { COMMANDS } from '../../src/cli/commands.ts';
import { commandHelp, GROUPS } from '../../src/cli/help.ts';

const INTRODUCTION = `# Commands

<!-- Generated from src/cli/commands by "npm run docs". -->

Results go to stdout; progress and errors go to stderr. Output is coloured only in a terminal. Set \`NO_COLOR\` to turn colour off.

| Exit code | Meaning |
|---|---|
| 0 | Success |
| 1 | Findings at or above \`--fail-on\`, a refused skill, a failed eval, or a stale file under \`--check\` |
| 2 | The command could not run: an invalid flag or config, no skills found, or a disk or network error |
`;

export async function generate(): Promise<Record<string, string>> {
  const sections = [INTRODUCTION];
  const order = Object.values(GROUPS).join(' ').split(' ');
  for (const [name, { load }] of Object.entries(COMMANDS).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))) {
    sections.push(`## ${name}\n\n\`\`\`text\n${commandHelp(name, (await load()).default)}\`\`\`\n`);
  }
  return { 'docs/commands.md': sections.join('\n') };
}
