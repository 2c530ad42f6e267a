import { UserError } from '../../base/errors.ts';
import { printable } from '../../base/text.ts';
import { VERSION } from '../../base/version.ts';
import { faultInReference } from '../../setup/action-reference.ts';
import type { Advice } from '../../setup/advice.ts';
import { init } from '../../tasks/init.ts';
import { defineCommand } from '../command.ts';
import { ask, canAsk } from '../prompt.ts';
import { paintFor, print, shownPath, withProgress } from '../terminal.ts';

const WIDTH = 100;

export default defineCommand({
  arguments: ['[DIR]'],
  details:
    'Writes a workflow that checks pull requests, releases on v* tags and publishes the portal, fitted to what the ' +
    'repository already has. It overwrites nothing, and says what is left to do by hand.',
  flags: {
    uses: { value: 'ACTION', help: 'The action to use, as OWNER/skillquay@REF. By default, where this copy came from' },
    only: { value: 'JOB', choices: ['check'], help: 'Write only the job that checks pull requests' },
    'no-bump': { help: 'Leave out the job that raises and releases the versions of plugins' },
  },
  examples: ['init', 'init --only check', `init --uses acme/skillquay@v${VERSION}`],
  async run([dir = '.'], { uses, only, 'no-bump': noBump }): Promise<0> {
    const { written, kept, remarks, steps } = await withProgress((onProgress) =>
      init({ dir, uses, only, noBump, askForAction, onProgress }),
    );
    if (kept) {
      print(`${printable(shownPath(kept))} exists already, so nothing was written. To start again, delete it.\n`);
      return 0;
    }
    const paint = paintFor(process.stdout);
    print(written.map((file) => `${paint('good', 'Wrote')} ${printable(shownPath(file))}\n`).join(''));
    print(remarks.map((remark) => `\n${render(remark, '• ').trimEnd()}\n`).join(''));
    if (steps.length > 0)
      print(`\n${paint('strong', 'Left to do')}\n${steps.map((step, at) => render(step, `${at + 1}. `)).join('')}`);
    return 0;
  },
});

function askForAction(): Promise<string> {
  if (canAsk())
    return ask('Which action should the workflow use, as OWNER/skillquay@REF?', { faultOf: faultInReference });
  throw new UserError(
    'invalid_option',
    'This copy of skillquay does not know which GitHub repository it came from',
    `Name the action, with the account that holds your copy for OWNER: skillquay init --uses OWNER/skillquay@v${VERSION}`,
  );
}

/** Wrapped only on a terminal, so that a log can be searched for a sentence. */
function render({ text, lines = [] }: Advice, bullet: string): string {
  const indent = ' '.repeat(bullet.length);
  const room = process.stdout.isTTY
    ? Math.max(Math.min(process.stdout.columns, WIDTH) - bullet.length, 20)
    : text.length;
  const wrapped = printable(text).replace(new RegExp(`(.{1,${room}}|\\S+)(?: +|$)`, 'g'), `$1\n${indent}`);
  const sample = lines.map((line) => `${line && `${indent}    ${printable(line)}`}\n`).join('');
  return `${bullet}${wrapped.trimEnd()}\n${sample && `\n${sample}\n`}`;
}
