// The one parse of a Markdown file. Its blocks are parsed at once, and what is inside a paragraph when that is asked for.
import MarkdownIt from 'markdown-it';

interface Range {
  start: number;
  end: number;
}

/** A code span, or a fenced block from the start of its first line to the end of its last. */
export interface Code extends Range {
  code: string;
  codeStart: number;
  /** For a block: the first word after its opening fence, in lower case, or "". */
  language?: string;
}

export interface CodeBlock extends Code {
  language: string;
  fence: string;
  isClosed: boolean;
}

/** Of a link or an image, in Markdown or in HTML, as it is written. */
export interface Destination {
  destination: string;
  start: number;
}

const parser = new MarkdownIt({ html: true });

// An agent reads the Markdown between tags such as <steps>, which a browser would not. So only a comment is a block.
const onlyHtml = new MarkdownIt('zero').block.ruler;
onlyHtml.enableOnly(['html_block']);
const [htmlBlock] = onlyHtml.getRules('');
parser.block.ruler.at(
  'html_block',
  (state, line, ...rest) =>
    state.src.startsWith('<!--', (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0)) &&
    Boolean(htmlBlock?.(state, line, ...rest)),
  { alt: ['paragraph', 'reference', 'blockquote'] },
);

type Token = ReturnType<typeof parser.parse>[number];

/** The library's own tokens take long to make, and these are never rendered. */
class BlockState extends parser.block.State {
  override push(type: string, tag: string, nesting: number) {
    const level = nesting < 0 ? --this.level : nesting > 0 ? this.level++ : this.level;
    const token = { type, tag, level, map: null, info: '', content: '', markup: '', meta: null } as Token;
    this.tokens.push(token);
    return token;
  }
}
parser.block.State = BlockState;

/** Notes where the parser stood as it made each token. Plain text needs none. */
class PlacingState extends parser.inline.State {
  readonly places = new Map<Token, number>();

  override push(type: string, _tag: string, nesting: number) {
    const token = { type, content: '', markup: '', meta: null } as Token;
    this.pending = '';
    this.level += nesting;
    this.places.set(token, this.pos);
    return token;
  }
}

/** The range around an offset, among ranges that are in order. */
function rangeAt<T extends Range>(ranges: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const range = ranges[middle] as T;
    if (offset < range.start) high = middle;
    else if (offset >= range.end) low = middle + 1;
    else return range;
  }
  return undefined;
}

interface Inline {
  spans: Code[];
  comments: Range[];
  destinations: Destination[];
  /** The definitions that its links use. */
  labels: string[];
}

const PLACED = new Set(['fence', 'reference_definition', 'paragraph_open', 'heading_open', 'tr_open', 'html_block']);
const HTML_DESTINATION = /^<(?:a|img|source|video|audio|iframe|embed)\s(?:[^<>]*?\s)?(?:href|src)=(["']?)/i;

export class Markdown {
  readonly blocks: CodeBlock[] = [];
  /** Each with the marks of its words still in `content`. */
  readonly headings: (Range & { content: string; level: number })[] = [];
  /** Of links, such as `[docs]: guide.md`. A rendered page does not show them. */
  readonly definitions: (Range & { label: string })[] = [];
  /** Paragraphs, headings, comments, and rows of tables. */
  readonly #paragraphs: (Range & { inline?: Inline })[] = [];
  readonly #environment = {};
  readonly #text: string;

  /** `from` is where the text starts, after any frontmatter. */
  constructor(text: string, from: number) {
    this.#text = text;
    // The parser tells places by line.
    const starts = [from];
    const body = text.slice(from);
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(body); ) starts.push(from + lineEnd.lastIndex);
    const startOf = (line: number) => starts[line] ?? text.length;
    const endOf = (line: number) =>
      line + 1 < starts.length
        ? startOf(line + 1) - (text.startsWith('\r\n', startOf(line + 1) - 2) ? 2 : 1)
        : text.length;
    const tokens: Token[] = [];
    parser.block.parse(body.replace(/\r\n?/g, '\n').replace(/^\uFEFF/, ' '), parser, this.#environment, tokens);
    tokens.forEach(({ type, map, info, content, markup, tag, meta }, at) => {
      if (!map || !PLACED.has(type)) return;
      const [first, next] = map;
      const range = { start: startOf(first), end: endOf(next - 1) };
      if (type === 'fence') {
        const lines = content.match(/\n|[^\n]$/g)?.length ?? 0;
        const [codeStart, language = ''] = [startOf(first + 1), /^[^\s{,:]*/.exec(info.trim().toLowerCase())?.[0]];
        const code = text.slice(codeStart, endOf(first + lines));
        this.blocks.push({ ...range, code, codeStart, language, fence: markup, isClosed: first + lines + 1 < next });
      } else if (type === 'reference_definition') this.definitions.push({ ...range, label: String(meta?.label) });
      else this.#paragraphs.push(range);
      if (type === 'heading_open')
        this.headings.push({ ...range, content: tokens[at + 1]?.content ?? '', level: Number(tag[1]) });
    });
  }

  blockAt(offset: number): CodeBlock | undefined {
    return rangeAt(this.blocks, offset);
  }

  /** The fenced block or the code span around an offset. */
  codeAt(offset: number): Code | undefined {
    return this.blockAt(offset) ?? rangeAt(this.#inlineAt(offset)?.spans ?? [], offset);
  }

  commentAt(offset: number): Range | undefined {
    return rangeAt(this.#inlineAt(offset)?.comments ?? [], offset);
  }

  /** The destinations in the paragraphs around these offsets, and of each definition there that a link uses. */
  destinationsAt(offsets: readonly number[]): Destination[] {
    const found = [...new Set(offsets.map((offset) => this.#inlineAt(offset)))].flatMap(
      (each) => each?.destinations ?? [],
    );
    const defined = new Set(offsets.flatMap((offset) => rangeAt(this.definitions, offset) ?? []));
    const used = new Set(
      defined.size > 0 ? this.#paragraphs.flatMap(({ start }) => this.#inlineAt(start)?.labels ?? []) : [],
    );
    for (const { start, label } of defined)
      if (used.has(label)) found.push(...this.#destinationAfter(this.#text.indexOf(']:', start) + 2));
    return found.sort((a, b) => a.start - b.start);
  }

  /** Without its marks. */
  wordsOf(content: string): string {
    return (parser.parseInline(content, this.#environment)[0]?.children ?? [])
      .map((token) => (['text', 'text_special', 'code_inline'].includes(token.type) ? token.content : ''))
      .join('');
  }

  #destinationAfter(offset: number): Destination[] {
    const from = offset + (/^\s*/.exec(this.#text.slice(offset, offset + 99))?.[0].length ?? 0);
    const line = /^.*/.exec(this.#text.slice(from, from + 2000))?.[0] ?? '';
    const { ok, pos } = parser.helpers.parseLinkDestination(line, 0, line.length);
    const edge = Number(line.startsWith('<'));
    return ok ? [{ destination: line.slice(edge, pos - edge), start: from + edge }] : [];
  }

  /** A paragraph is parsed as it stands in the file, with the marks of its list or quote, so that every offset holds. */
  #inlineAt(offset: number): Inline | undefined {
    const paragraph = rangeAt(this.#paragraphs, offset);
    if (!paragraph || paragraph.inline) return paragraph?.inline;
    const inline: Inline = { spans: [], comments: [], destinations: [], labels: [] };
    paragraph.inline = inline;
    const text = this.#text.slice(paragraph.start, paragraph.end);
    if (/^\s*<!--(?![\s\S]*-->)/.test(text)) inline.comments.push(paragraph);
    if (inline.comments.length > 0 || !/[`[<]/.test(text)) return inline;
    const state = new PlacingState(text.replaceAll('\r', ' '), parser, this.#environment, []);
    parser.inline.tokenize(state);
    for (const [{ type, content, markup, meta }, at] of state.places) {
      const start = paragraph.start + at;
      if (type === 'code_inline') {
        const codeStart = start + markup.length;
        const codeEnd = this.#text.indexOf(markup, codeStart + content.length);
        inline.spans.push({
          start,
          end: codeEnd + markup.length,
          code: this.#text.slice(codeStart, codeEnd),
          codeStart,
        });
      } else if (type === 'html_inline') {
        if (content.startsWith('<!--')) inline.comments.push({ start, end: start + content.length });
        const [before, quote] = HTML_DESTINATION.exec(content) ?? [];
        const destination = before && content.slice(before.length).split(quote || /[\s>]/)[0];
        if (destination) inline.destinations.push({ destination, start: start + before.length });
      } else if (meta?.label) inline.labels.push(String(meta.label));
      else if (type === 'link_close' || type === 'image') {
        const labelEnd = type === 'image' ? start + 2 + content.length : start;
        if (this.#text.startsWith('](', labelEnd)) inline.destinations.push(...this.#destinationAfter(labelEnd + 2));
      }
    }
    return inline;
  }
}
