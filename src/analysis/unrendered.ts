// Text of a Markdown file that the agent reads, and that a rendered page leaves out.
import { onceInPlace } from '../base/once.ts';
import type { Mention } from './programs/program.ts';
import type { Source } from './source.ts';

/** These speak to a formatter or a linter, and have no room for a sentence. */
const DIRECTIVE = /^(?:(?:markdownlint|prettier|vale|cspell)[\w:-]{0,30}(?: (?:MD\d{3}|on|off))*|\/?toc|)$/i;
/** A link's title, a link with no text, an attribute, and more words for an image than it takes to describe one. */
const LABELS = [
  /\]\([^\s()]{0,2000}\s+(["'])(?<value>.{1,2000}?)\1\s*\)/g,
  /(?<![!\w\]])\[\]\((?<value>[^()]{1,2000})\)/g,
  /<\w+\s(?:[^<>]{0,300}?\s)?(?!alt|style|class|src|href)[\w-]{1,50}=(["'])(?<value>[^<>]{1,2000}?)\1/g,
  /!\[(?<value>[^[\]]{120,2000})\]/g,
];
const HIDDEN_ELEMENT = /<(\w+)\s[^<>]{0,300}?(?:(?<![\w"'-])hidden\b|display: ?none)[^<>]{0,300}>|<\?\s|<!\[CDATA\[/g;
const TABLE = /^(?=.*\|).*\r?\n([ \t]*\|?(?:[ :]*-[- :]*\|)+[- :]*)\r?\n((?:(?=.*\|).*(?:\r?\n|$))+)/gm;
/** Fewer words than three only name a thing. */
const isSentence = ({ value }: Mention) => /\p{L}[ _-]+\p{L}+[ ,_-]+\p{L}|\P{ASCII}{8}/u.test(value);

const cellsOf = (row: string) =>
  row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);

export const unrenderedTextOf = onceInPlace((source: Source): Mention[] => {
  const { text, markdown, bodyStart } = source;
  if (!source.isMarkdown) return [];
  const inProse = (pattern: RegExp) =>
    [...text.matchAll(pattern)].filter(({ index }) => index >= bodyStart && !markdown.codeAt(index));
  const comments = new Set(inProse(/<!--/g).flatMap(({ index }) => markdown.commentAt(index) ?? []));
  const used = new Set(
    markdown
      .destinationsAt(markdown.definitions.map(({ start }) => start))
      .map(({ start }) => source.lines.lineAt(start).number),
  );
  const labels = [...LABELS.flatMap(inProse), ...text.slice(0, bodyStart).matchAll(/^# (?<value>.* .*)/gm)].map(
    ({ groups, index: offset }) => ({ value: groups?.value ?? '', offset }),
  );
  // After its language, a fence may have settings.
  const afterFences = markdown.blocks.map(({ start, codeStart }) => ({
    value: /[`~]{3}\S* (?!.*=)(.* .*)/.exec(text.slice(start, codeStart).slice(0, 2000))?.[1] ?? '',
    offset: start,
  }));
  let hiddenUntil = 0;
  return [
    ...[...labels, ...afterFences].filter(isSentence),
    ...[...comments].flatMap(({ start, end }) => {
      const value = text
        .slice(start, end)
        .replace(/^\s*<!--|-->$/g, '')
        .trim();
      return DIRECTIVE.test(value) ? [] : { value, offset: start };
    }),
    // A definition that a link uses shows as that link, unless it has a title.
    ...markdown.definitions.flatMap(({ start, end }) => {
      const value = text.slice(start, end).trim();
      return used.has(source.lines.lineAt(end - 1).number) && /\]:\s*\S+$/.test(value) ? [] : { value, offset: start };
    }),
    ...inProse(HIDDEN_ELEMENT).flatMap(({ 0: opening, 1: tag, index: offset }) => {
      if (offset < hiddenUntil) return [];
      const closing = tag ? `</${tag}>` : '>';
      const end = text.indexOf(closing, offset + opening.length);
      hiddenUntil = end < 0 ? text.length : end + closing.length;
      return { value: text.slice(offset, hiddenUntil), offset };
    }),
    ...inProse(TABLE).flatMap(({ 0: table, 1: rule = '', 2: rows = '', index }) =>
      [...rows.matchAll(/.+/g)].flatMap((row) => {
        const value = cellsOf(row[0]).slice(cellsOf(rule).length).join('|').trim();
        return value ? { value, offset: index + table.length - rows.length + row.index } : [];
      }),
    ),
  ].sort((a, b) => a.offset - b.offset);
});
