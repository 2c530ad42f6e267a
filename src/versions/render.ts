import { listWords, plural, printable } from '../base/text.ts';
import { fitSections } from '../report/markdown-sections.ts';
import { code, prose } from '../report/markdown-text.ts';
import type { Paint } from '../report/terminal-text.ts';
import type { Bumps } from '../schemas/bumps.ts';

/** GitHub refuses a body of more than 65,536 characters. */
const ROOM = { bytes: 60_000, whereIsTheRest: '`skillquay bump --dry-run` lists them all.' };

function summaryOf({ bumps, otherFiles, problems, unversioned }: Bumps, verb: string): string {
  const none = problems.length > 0 ? 'No version was raised' : 'No version needs raising';
  const sentences = [
    bumps.length > 0 ? `${verb} ${plural(bumps.length, 'version')}` : otherFiles.length === 0 && none,
    otherFiles.length > 0 && `The lockstep version goes into ${listWords(otherFiles)} too`,
    problems.length > 0 && `${plural(problems.length, 'problem needs', 'problems need')} your attention`,
    unversioned.length > 0 &&
      `${listWords(unversioned)} ${unversioned.length > 1 ? 'have' : 'has'} no version, so each commit is an update`,
  ];
  return `${sentences.filter(Boolean).join('. ')}.`;
}

/** Without the problems and warnings, which go to the error output. */
export function renderBumps(result: Bumps, verb: string, paint: Paint): string {
  const items = result.bumps.map(({ name, kind, before, after, level, reasons }) =>
    [
      `${paint('strong', printable(name))} ${printable(before)} → ${paint('good', after)} (${kind}, ${level})`,
      ...reasons.map((reason) => `  • ${printable(reason)}`),
      '\n',
    ]
      .join('\n')
      .replace(/\n$/, ''),
  );
  return `${items.map((item) => `${item}\n`).join('')}${printable(summaryOf(result, verb))}\n`;
}

export function renderBumpsMarkdown(result: Bumps, verb: string, foot = ''): string {
  const of = (wanted: string) =>
    result.bumps
      .filter(({ kind }) => kind === wanted)
      .map(({ name, before, after, level, reasons }) =>
        [
          `- **${code(name)}** ${code(before)} → ${code(after)} (${level})`,
          ...reasons.map((reason) => `  - ${prose(reason)}`),
        ].join('\n'),
      );
  const listed = (notes: Bumps['warnings']) =>
    notes.map(({ name, message, help }) => `- **${code(name)}**: ${prose(`${message}. ${help}`)}`);
  const sections = [
    { title: 'Not bumped', items: listed(result.problems) },
    { title: 'Dependencies', items: listed(result.warnings) },
    { title: 'Plugins', items: of('plugin') },
    { title: 'Skills', items: of('skill') },
  ];
  return fitSections(prose(summaryOf(result, verb)), sections, foot, ROOM);
}
