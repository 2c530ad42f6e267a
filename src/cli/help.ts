import type { Command } from './command.ts';
import { COMMANDS } from './commands.ts';
import { wrap } from './terminal.ts';

/** The core comes first. */
export const GROUPS = {
  'Start here': 'init check build',
  'Write and test': 'new generate rules diff test',
  Release: 'bump sync serve site',
  "Use other people's": 'search browse add pin install list update remove',
  'Serve over MCP': 'mcp link run',
};

function columns(rows: [string, string][], width = Math.max(...rows.map(([left]) => left.length))): string {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${wrap(right, width + 4)}`).join('\n');
}

export function overallHelp(): string {
  const width = Math.max(...Object.keys(COMMANDS).map(({ length }) => length));
  const groups = Object.entries(GROUPS).map(([title, names]) => {
    const rows = names
      .split(' ')
      .flatMap((name): [string, string][] => (COMMANDS[name] ? [[name, COMMANDS[name].summary]] : []));
    return `${title}\n${columns(rows, width)}`;
  });
  return `Check, package and publish Agent Skills and the plugins that hold them.

Usage: skillquay COMMAND [FLAGS]

${groups.join('\n\n')}

"skillquay COMMAND --help" explains a command.
`;
}

export function commandHelp(name: string, command: Command): string {
  const flags = Object.entries(command.flags).map(([flag, { value, choices, help }]): [string, string] => [
    value ? `--${flag} ${value}` : `--${flag}`,
    choices ? `${help} (${choices.join(', ')})` : help,
  ]);
  const sections = [
    `${COMMANDS[name]?.summary}.`,
    ['Usage: skillquay', name, ...command.arguments, ...(flags.length > 0 ? ['[FLAGS]'] : [])].join(' '),
    command.details && wrap(command.details),
    flags.length > 0 && columns(flags),
    `Examples:\n${command.examples.map((example) => `  skillquay ${example}`).join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
