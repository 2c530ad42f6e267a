import { bump } from '../../tasks/bump.ts';
import { renderBumps, renderBumpsMarkdown } from '../../versions/render.ts';
import { configFlag, defineCommand } from '../command.ts';
import { paintFor, print, printJson, tellError } from '../terminal.ts';

export default defineCommand({
  arguments: ['[NAME...]'],
  details:
    'Raises the version of each plugin, and each skill with a version of its own, that changed since its version last ' +
    'moved. A new or removed skill, command, agent, hook or server is a minor, and anything else a patch. With a NAME ' +
    'and a level, it raises that one even if it did not change. It edits files, and makes no commit or tag.',
  flags: {
    major: { help: 'Raise the first number' },
    minor: { help: 'Raise the second number' },
    patch: { help: 'Raise the third number' },
    to: { value: 'VERSION', help: 'Set exactly this version' },
    since: { value: 'REF', help: 'Compare with where HEAD parted from REF, so that a branch is bumped once' },
    'dry-run': { help: 'Write nothing' },
    format: { value: 'FORMAT', choices: ['pretty', 'json', 'markdown'], help: 'How to print the result' },
    config: configFlag,
  },
  examples: ['bump', 'bump --since origin/main --dry-run', 'bump sales --major'],
  async run(names, { 'dry-run': dryRun, format, ...options }) {
    const result = await bump({ ...options, names, dryRun });
    const verb = dryRun ? 'Would raise' : 'Raised';
    if (format === 'json') printJson(`${JSON.stringify(result, null, 2)}\n`);
    else if (format === 'markdown') print(renderBumpsMarkdown(result, verb));
    else {
      for (const { name, message, help } of result.problems) tellError(`${name}: ${message}`, help);
      for (const { name, message, help } of result.warnings) tellError(`${name}: ${message}`, help, 'warning');
      print(renderBumps(result, verb, paintFor(process.stdout)));
    }
    return result.problems.length > 0 ? 1 : 0;
  },
});
