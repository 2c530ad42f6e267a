// An entry in a CHANGELOG.md, in the style of those that it has. What people wrote is never changed.
import MarkdownIt, { type Token } from 'markdown-it';
import { compareVersions } from '../plugin/versions.ts';

export interface ChangelogEntry {
  version: string;
  /** A version that was never committed. Its entry, if it has one, becomes this one's. */
  replaces?: string | undefined;
  date: Date;
  /** The plugin's name, where several share the file. */
  label?: string | undefined;
  /** `line` stands by itself, and `item` below a heading with the section's title. Both are Markdown. */
  sections: { title: string; notes: { line: string; item: string }[] }[];
}

const VERSION = /(?<![\d.])\d+\.\d+(?:\.\d+)?(?:-(?!\d{4}-\d\d)[\da-z]+(?:\.[\da-z]+)*)?/i;
const STARTS_WITH_VERSION = /^\P{L}*?(?:version |release )?v?\d+\.\d+\.\d/iu;
const UNRELEASED = /^\W*unreleased\b/i;
const FRONTMATTER = /^---\r?\n\w+:.*?\n---(?=\s|$)/s;
const LINK_DEFINITION = /^\[[^\]]+\]:\s/;

const bare = (version: string) => version.replace(/^v|\+.*/g, '');
const month = (date: Date, length: 'long' | 'short') => date.toLocaleString('en', { month: length, timeZone: 'UTC' });
const lengthOf = (name: string) => (name.length > 3 || name === 'May' ? 'long' : 'short');

/** Each way to write a date, and today's date in that way. */
const DATES: [RegExp, (date: Date, match: string[]) => string][] = [
  [/\d{4}([-/.])\d\d\1\d\d/, (date, [, mark = '']) => date.toISOString().slice(0, 10).replaceAll('-', mark)],
  [
    /([A-Z][a-z]{2,8}) \d\d?, \d{4}/,
    (date, [, name = '']) => `${month(date, lengthOf(name))} ${date.getUTCDate()}, ${date.getUTCFullYear()}`,
  ],
  [
    /\d\d? ([A-Z][a-z]{2,8}) \d{4}/,
    (date, [, name = '']) => `${date.getUTCDate()} ${month(date, lengthOf(name))} ${date.getUTCFullYear()}`,
  ],
];

/** A heading like `model`, less what was particular to that release: its link and its title. */
function titleLike(model: string, { version, date, label }: ChangelogEntry): string {
  const plain = model.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1');
  const { 0: old = '', index = 0 } = VERSION.exec(plain) ?? {};
  const redated = (text: string) => {
    for (const [pattern, write] of DATES) {
      const match = pattern.exec(text);
      if (match) return { start: match.index, end: match.index + match[0].length, text: write(date, match) };
    }
    return undefined;
  };
  const [head, tail] = [plain.slice(0, index), plain.slice(index + old.length)];
  const [early, late] = [redated(head), redated(tail)];
  const closing = (text: string) => /^[\])*_`]*/.exec(text)?.[0] ?? '';
  const start = label
    ? `${label} ${/[[(*_`]*v?$/.exec(head)?.[0]}`
    : early
      ? head.slice(0, early.start) + early.text + head.slice(early.end)
      : head;
  const end =
    late && !/\p{L}/u.test(tail.slice(0, late.start))
      ? tail.slice(0, late.start) + late.text + closing(tail.slice(late.end))
      : closing(tail);
  return start + bare(version) + end;
}

/** The file's title, and a heading within an entry, may name a version that is no release: "Needs Node 22.1". */
function headingsIn(tokens: Token[]) {
  let entryLevel = Number.POSITIVE_INFINITY;
  return tokens.flatMap(({ type, tag, map, markup }, at) => {
    if (type !== 'heading_open' || !map) return [];
    const [title, level] = [tokens[at + 1]?.content ?? '', Number(tag[1])];
    const isWithin = level > entryLevel;
    const isRelease = STARTS_WITH_VERSION.test(title) || !(isWithin || (level === 1 && /change ?log/i.test(title)));
    const version = isRelease ? VERSION.exec(title)?.[0] : undefined;
    if (!isWithin) entryLevel = version || UNRELEASED.test(title) ? level : Number.POSITIVE_INFINITY;
    return { title, markup, level, start: map[0], end: map[1], version };
  });
}

/** `text` is empty for a new file. It stays as it is if someone has written an entry for this version. */
export function withEntry(text: string, entry: ChangelogEntry): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const source = text.slice(bom.length).trim() ? text.slice(bom.length) : `# Changelog${eol}`;
  const lines = (/[\r\n]$/.test(source) ? source : source + eol).match(/[^\r\n]*(?:\r\n?|\n)/g) as string[];
  const withoutFrontmatter = source.replace(FRONTMATTER, (block) => block.replace(/[^\r\n]/g, ''));
  const tokens = new MarkdownIt({ html: true }).parse(withoutFrontmatter, {});
  const headings = headingsIn(tokens);
  const unreleased = entry.label ? undefined : headings.find(({ title }) => UNRELEASED.test(title));
  const past = headings.filter((each) => each.version && each !== unreleased);
  const headingOf = (wanted: string) =>
    past.find(({ version, title }) => version === bare(wanted) && title.includes(entry.label ?? ''));
  if (headingOf(entry.version)) return text;
  const outdated = entry.replaces && headingOf(entry.replaces);
  if (outdated) lines[outdated.start] = (lines[outdated.start] ?? '').replace(VERSION, bare(entry.version));

  const isOldestFirst = compareVersions(past[0]?.version ?? '', past.at(-1)?.version ?? '') < 0 && !entry.label;
  const model = isOldestFirst ? past.at(-1) : past[0];
  // Some tools give a patch a lower heading than a feature.
  const lowest = model && STARTS_WITH_VERSION.test(model.title) ? 6 : (unreleased?.level ?? (model ? 6 : 2));
  const level = Math.min(...past.map((each) => each.level), lowest);
  const brackets = unreleased?.title.startsWith('[') ? '[0.0.0]' : '0.0.0';
  const title = titleLike(model?.title ?? `${brackets} - 2000-01-01`, entry);
  const heading =
    model && !model.markup.startsWith('#')
      ? [title, model.markup.repeat(title.length)]
      : [`${'#'.repeat(level)} ${title}`];
  const isBlank = (at: number) => !lines[at]?.trim();
  const gapAfter = (each: { end: number } | undefined) => (!each || isBlank(each.end) ? [''] : []);
  const bullet = tokens.find(({ type, map }) => type === 'bullet_list_open' && map && map[0] > (model?.start ?? 0));
  const item = (note: string) => `${bullet?.markup ?? '-'} ${note}`;
  const firstEntry = Math.min(past[0]?.start ?? lines.length, unreleased?.start ?? lines.length);
  const subheading = headings.find(
    (each) => each.start > firstEntry && each.level > level && !each.version && each !== unreleased,
  );

  let end = lines.length;
  while (end > 0 && (isBlank(end - 1) || LINK_DEFINITION.test(lines[end - 1] ?? ''))) end--;
  const added = new Map<number, string[]>();
  const insert = (at: number, more: string[]) => added.set(at, [...(added.get(at) ?? []), ...more]);
  /** As a block of its own, after the last text above `at`. */
  const append = (at: number, block: string[]) => {
    let after = at;
    while (after > 0 && isBlank(after - 1)) after--;
    insert(after, after === 0 ? block : ['', ...block]);
    return after;
  };

  // What people wrote under "Unreleased" is in this version, so its heading goes above that.
  const open = outdated || unreleased;
  const next = open && headings.find((each) => each.start > open.start && each.level <= open.level);
  const blockEnd = open ? (next?.start ?? end) : 0;
  const written = headings.filter(({ start }) => open && start > open.start && start < blockEnd);
  const firstOfLevel = headings.find((each) => each.level >= 2);
  const at = outdated
    ? outdated.end
    : append(unreleased?.end ?? (isOldestFirst ? end : ((past[0] ?? firstOfLevel)?.start ?? end)), heading);
  const told = outdated ? lines.slice(at, blockEnd).join('') : '';
  const body: string[] = [];
  for (const section of entry.sections) {
    const notes = section.notes.map((note) => (subheading ? note.item : note.line));
    const items = notes.filter((note) => !told.includes(note)).map(item);
    // An entry that is taken over has told what changed, perhaps in someone's own words.
    if (items.length === 0 || (outdated && section.title === 'Changed')) continue;
    const theirs =
      written.find((each) => each.title.toLowerCase() === section.title.toLowerCase()) ?? (!subheading && outdated);
    if (theirs) insert(theirs.end + gapAfter(theirs).length, items);
    else if (!subheading) body.push(...items);
    else
      body.push(
        ...(body.length > 0 ? [''] : []),
        `${'#'.repeat(subheading.level)} ${section.title}`,
        ...gapAfter(subheading),
        ...items,
      );
  }
  if (body.length > 0) insert(at, [...gapAfter(model), ...body]);
  if (!isBlank(at) && !(outdated && body.length === 0)) insert(at, ['']);
  return (
    bom +
    [...lines, ''].map((line, index) => (added.get(index) ?? []).map((each) => each + eol).join('') + line).join('')
  );
}
