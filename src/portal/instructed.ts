// What the texts of a skill or a plugin tell the agent, beyond what its programs do. The packages are read for it, so a
// release of any version has it.
import { posix } from 'node:path';
import { roleOf } from '../analysis/roles.ts';
import { type Source, sourceOf } from '../analysis/source.ts';
import { hostsNamedIn, instructedCommandsOf } from '../analysis/text-commands.ts';
import { unrenderedTextOf } from '../analysis/unrendered.ts';
import { SKILL_FILE } from '../base/constants.ts';
import { maskCredentials } from '../base/credentials.ts';
import { movable } from '../base/second-thread.ts';
import { shorten } from '../base/text.ts';
import { isMarkdown } from '../skill/file-kinds.ts';
import { SkillFile } from '../skill/skill-file.ts';
import { escapeMarkup } from './markup.ts';
import type { Skill } from './sources.ts';

export interface Quote {
  text: string;
  file: string;
  line?: number;
}

/** Each list has a text once, at its first place. */
export interface Instructed {
  /** Commands that run or install code from the network. */
  fetches: Quote[];
  hosts: Quote[];
  /** What was not read for these. */
  gaps: Quote[];
}

const MAX_READ_LENGTH = 1024 * 1024;
const MAX_QUOTE_LENGTH = 600;

const quoteOf = (source: Source, { value, offset }: { value: string; offset: number }): Quote => ({
  text: shorten(maskCredentials(value), MAX_QUOTE_LENGTH),
  file: source.path,
  line: source.lines.lineAt(offset).number,
});

/** Each with its whole text as a page would have it. */
const unrenderedOf = (source: Source | undefined) =>
  source && source.text.length <= MAX_READ_LENGTH
    ? unrenderedTextOf(source).map((mention) => ({
        quote: quoteOf(source, mention),
        html: escapeMarkup(mention.value),
      }))
    : [];
type Unrendered = ReturnType<typeof unrenderedOf>;

/** `instructedBy` leaves these behind, so that a page need not parse its file again. */
const knownUnrendered = new WeakMap<SkillFile, Unrendered | undefined>();

/** The text of a Markdown file that formatting leaves out, or makes easy to miss, less the comments that `html` shows whole. */
export function unrenderedIn(file: SkillFile, html: string): Quote[] {
  const all = knownUnrendered.get(file) ?? unrenderedOf(sourceOf(file));
  if (all.length === 0) return [];
  const shown = new Set(
    html
      .split('&lt;!--')
      .slice(1)
      .map((rest) => /^([^<>]*?)--&gt;/.exec(rest)?.[1]?.trim()),
  );
  return all.flatMap((each) => (shown.has(each.html) ? [] : each.quote));
}

export function mergeInstructed(all: Instructed[]): Instructed {
  const distinct = (kind: keyof Instructed) => {
    const first = new Map<string, Quote>();
    for (const quote of all.flatMap((each) => each[kind])) if (!first.has(quote.text)) first.set(quote.text, quote);
    return [...first.values()];
  };
  return { fetches: distinct('fetches'), hosts: distinct('hosts'), gaps: distinct('gaps') };
}

/** Takes and gives plain data, so that the second thread can do it. */
export async function readTexts({ files, loaded }: { files: { path: string; bytes: Uint8Array }[]; loaded: string[] }) {
  const texts = files.flatMap(({ path, bytes }) => sourceOf(new SkillFile(path, Buffer.from(bytes.buffer))) ?? []);
  const read = new Set([
    ...texts.filter(({ path }) => loaded.includes(path)),
    ...texts.filter(({ path }) => isMarkdown(path) && !['people', 'test'].includes(roleOf(path))),
  ]);
  const others = texts.filter((source) => !read.has(source));
  const found: Instructed[] = [];
  for (const source of read) {
    if (source.text.length > MAX_READ_LENGTH) {
      found.push({ fetches: [], hosts: [], gaps: [{ text: `${source.path} is too long to read`, file: source.path }] });
      continue;
    }
    for (const other of others) if (source.text.includes(posix.basename(other.path), source.bodyStart)) read.add(other);
    const commands = (await instructedCommandsOf(source)).filter(({ fetches }) => fetches);
    const hosts = (await hostsNamedIn(source)).sort((a, b) => a.offset - b.offset);
    const quote = (mention: (typeof hosts)[number]) => quoteOf(source, mention);
    found.push({ fetches: commands.map(quote), hosts: hosts.map(quote), gaps: [] });
  }
  return {
    // A copy, as a slice would keep its whole file in memory.
    instructed: structuredClone(mergeInstructed(found)),
    unrendered: new Map([...read].map((source) => [source.path, unrenderedOf(source)])),
  };
}

const readAnywhere = movable('texts', () => readTexts);

/** A client loads the files in `loaded`. A README or a test counts only where another text names it. */
export async function instructedBy(all: SkillFile[], loaded: string[]): Promise<Instructed> {
  const texts = all.filter(({ path }) => isMarkdown(path) || path.endsWith('.txt'));
  // A view would be posted with the whole buffer behind it.
  const files = texts.map(({ path, bytes }) => ({ path, bytes: new Uint8Array(bytes) }));
  const { instructed, unrendered } = await readAnywhere({ files, loaded });
  for (const file of texts) knownUnrendered.set(file, unrendered.get(file.path));
  return instructed;
}

const known = new WeakMap<Skill, Promise<Instructed>>();

/** Kept for the page of its plugin, which otherwise has to open the package again. */
export function instructedBySkill(skill: Skill, files?: SkillFile[]): Promise<Instructed> {
  const read = async () =>
    instructedBy(files ?? (await skill.source.release.openSkill(skill.original)).files, [SKILL_FILE]);
  if (!known.has(skill)) known.set(skill, read());
  return known.get(skill) as Promise<Instructed>;
}
