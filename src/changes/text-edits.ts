// What changed in a text that the agent reads.

import { otherCodeIn } from '../analysis/other-code.ts';
import type { Mention } from '../analysis/programs/program.ts';
import type { Source } from '../analysis/source.ts';
import { hostsNamedIn, instructedCommandsOf } from '../analysis/text-commands.ts';
import { unrenderedTextOf } from '../analysis/unrendered.ts';
import { groupBy } from '../base/group.ts';
import type { Edit } from '../schemas/changes.ts';

/** What the texts of a skill or a plugin had before, so that what only moved is not new. */
export interface Known {
  commands: Set<string>;
  code: Set<string>;
  hosts: Set<string>;
  hidden: Set<string>;
}

export async function knownIn(sources: readonly Source[]): Promise<Known> {
  const known: Known = { commands: new Set(), code: new Set(), hosts: new Set(), hidden: new Set() };
  for (const source of sources) {
    for (const { value } of await instructedCommandsOf(source)) known.commands.add(value);
    for (const { value } of codeIn(source)) known.code.add(value);
    for (const { value } of await hostsNamedIn(source)) known.hosts.add(value);
    for (const { value } of hiddenIn(source)) known.hidden.add(value);
  }
  return known;
}

/** Each of `found` that is not in `known`, which then has it. */
export const unknownAmong = <Found extends Mention>(found: readonly Found[], known: Set<string>) =>
  found.filter(({ value }) => known.size < known.add(value).size);

export const mentionEdit = (kind: Edit['kind'], source: Source, { value, offset }: Mention): Edit => ({
  kind,
  status: 'added',
  needsReview: true,
  file: source.path,
  line: source.lines.lineAt(offset).number,
  // A line from the middle of a private key cannot be told for one later.
  subject: source.credentials.some(({ secretStart, end }) => secretStart <= offset && offset < end) ? '***' : value,
});

const plainly = (text: string) => text.replace(/\s+/g, ' ').trim();

const hiddenIn = (source: Source) =>
  unrenderedTextOf(source).map(({ value, offset }) => ({ value: plainly(value), offset }));

/** Each with its lines. The indent counts, as it does in Python, but not that of the whole block. */
const codeIn = (source: Source) =>
  otherCodeIn(source).map(({ value, offset }) => {
    const lines = [...value.matchAll(/\S.*/g)].map(({ 0: line, index }) => ({
      value: plainly(line),
      offset: offset + index,
    }));
    const indent = /^[ \t]*/.exec(value)?.[0];
    const flush = `\n${value.replaceAll('\r', '')}`.replaceAll(`\n${indent}`, '\n').slice(1);
    return { value: flush, offset, end: offset + value.length, lines };
  });

export async function textEdits(before: Source | undefined, after: Source, known: Known): Promise<Edit[]> {
  // A fence that is closed at last shows lines which the agent read all along.
  const swallowed = new Set(
    before?.markdown.blocks.flatMap(({ code }) => (/```|~~~/.test(code) ? code.split(/\r\n?|\n/).map(plainly) : [])),
  );
  const commands = unknownAmong(await instructedCommandsOf(after), known.commands).filter(({ value }) =>
    value.split(' ↵ ').some((line) => !swallowed.has(line)),
  );
  const had = new Set(before && codeIn(before).flatMap(({ lines }) => lines.map(({ value }) => value)));
  const code = unknownAmong(codeIn(after), known.code).flatMap(({ value: whole, offset, end, lines }) => {
    const isTold = commands.some((command) => offset <= command.offset && command.offset < end);
    const isRefenced = /```|~~~/.test(whole) && before?.text.replaceAll('\r', '').includes(whole);
    if (isTold || isRefenced || lines.every(({ value }) => swallowed.has(value))) return [];
    return lines.find(({ value }) => !had.has(value) && !/^(?:<\w+>$|```|~~~)/.test(value)) ?? lines[0] ?? [];
  });
  const hosts = unknownAmong(await hostsNamedIn(after), known.hosts);
  const hidden = unknownAmong(hiddenIn(after), known.hidden);
  return [
    ...commands.map((command) =>
      mentionEdit(command.fetches ? 'download' : command.hosts.length > 0 ? 'network' : 'command', after, command),
    ),
    ...code.map((line) => mentionEdit('code', after, line)),
    ...hosts.map((host) => mentionEdit('host', after, host)),
    ...hidden.map((text) => mentionEdit('hidden-text', after, text)),
    ...(before && after.isMarkdown ? sectionEdits(before, after) : []),
  ];
}

const unnumbered = (heading: string) => heading.replace(/^\d[\d.]*[.)] /, '').trim();

const headingLinesIn = (text: string) =>
  groupBy(text.matchAll(/^#+ (.*)/gm), ([, content = '']) => unnumbered(content));

/** The text before the first heading has none. A line that is a heading in `other` counts too, as a fence may hide it. */
function sectionsOf({ text, markdown, bodyStart }: Source, other: Source) {
  const [own, theirs] = [markdown, other.markdown].map(
    ({ headings }) => new Set(headings.map(({ content }) => unnumbered(content))),
  );
  const [lines, otherLines] = [headingLinesIn(text), headingLinesIn(other.text)];
  // With fewer such lines than the other text has, the heading is gone, and those that are left are examples.
  const isHidden = (name: string, count: number) =>
    theirs?.has(name) && !own?.has(name) && count >= (otherLines.get(name)?.length ?? 0);
  const fenced = [...lines]
    .flatMap(([name, found]) => (isHidden(name, found.length) ? found : []))
    .filter(({ index }) => index >= bodyStart)
    .map(({ 0: line, 1: content = '', index: start }) => ({ start, end: start + line.length, content }));
  const headings = [...markdown.headings, ...fenced].sort((a, b) => a.start - b.start);
  const heads = [{ start: bodyStart, end: bodyStart, content: '' }, ...headings];
  return heads
    .map(({ start, end, content }, at) => ({
      heading: markdown.wordsOf(content),
      offset: start,
      body: plainly(text.slice(end, heads[at + 1]?.start)),
    }))
    .filter(({ heading, body }) => heading || body);
}

function sectionEdits(before: Source, after: Source): Edit[] {
  type Section = ReturnType<typeof sectionsOf>[number];
  const [gone, fresh] = [new Set(sectionsOf(before, after)), new Set(sectionsOf(after, before))];
  const edit = (status: Edit['status'], { heading, offset }: Section, old?: Section): Edit => ({
    kind: 'section',
    status,
    needsReview: false,
    file: after.path,
    line: status === 'removed' ? undefined : after.lines.lineAt(offset).number,
    subject: heading,
    before: status === 'renamed' ? old?.heading : undefined,
  });
  const edits: Edit[] = [];
  const signs: [Edit['status'] | undefined, (section: Section) => string][] = [
    [undefined, ({ heading, body }) => `${heading}\n${body}`],
    ['modified', ({ heading }) => `${heading}\n`],
    ['renamed', ({ heading, body }) => heading && body],
    ['modified', ({ heading }) => unnumbered(heading)],
  ];
  for (const [status, signOf] of signs) {
    const bySign = groupBy(gone, signOf);
    for (const section of fresh) {
      const old = signOf(section) ? bySign.get(signOf(section))?.shift() : undefined;
      if (old && gone.delete(old) && fresh.delete(section) && status) edits.push(edit(status, section, old));
    }
  }
  return [
    ...edits,
    ...[...fresh].map((each) => edit('added', each)),
    ...[...gone].map((each) => edit('removed', each)),
  ];
}
