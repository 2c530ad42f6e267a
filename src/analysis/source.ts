import { type Credential, findCredentials, maskCredentials } from '../base/credentials.ts';
import { decodeText, isUtf16 } from '../base/decode.ts';
import { once, onceInPlace } from '../base/once.ts';
import { Lines } from '../base/positions.ts';
import { type Checkable, fileOf } from '../plugin/plugin.ts';
import { isMarkdown } from '../skill/file-kinds.ts';
import { findFences } from '../skill/frontmatter-fences.ts';
import type { FileSet } from '../skill/skill.ts';
import type { SkillFile } from '../skill/skill-file.ts';
import { type CodeBlock, Markdown } from './markdown.ts';
import { languageOf } from './programs/language.ts';
import type { Language } from './programs/program.ts';

/** A text file, with what several askers want of it. Each answer is worked out once, when first needed. */
export class Source {
  readonly file: SkillFile;
  readonly path: string;
  readonly text: string;
  readonly isMarkdown: boolean;
  /** As far as the file itself tells. Any other is a program too once something runs it. */
  readonly language: Language | undefined;
  /** Where Markdown starts, after its frontmatter. */
  readonly bodyStart: number;
  #lines: Lines | undefined;
  #markdown: Markdown | undefined;
  #credentials: Credential[] | undefined;
  #maskedText: string | undefined;

  constructor(file: SkillFile, text: string) {
    this.file = file;
    this.path = file.path;
    this.text = text;
    this.isMarkdown = isMarkdown(file.path);
    this.language = languageOf(file.path, text);
    // Further down, dashes and keys are most often an example. A SKILL.md with them there has an error.
    const hasFrontmatter = this.isMarkdown && (file.path === 'SKILL.md' || /^\s*---/.test(text));
    this.bodyStart = (hasFrontmatter && findFences(text)?.bodyStart) || 0;
  }

  /** Empty for any other kind of file. */
  get markdown(): Markdown {
    this.#markdown ??= new Markdown(this.isMarkdown ? this.text : '', this.bodyStart);
    return this.#markdown;
  }

  get lines(): Lines {
    this.#lines ??= new Lines(this.text);
    return this.#lines;
  }

  get credentials(): Credential[] {
    this.#credentials ??= findCredentials(this.text);
    return this.#credentials;
  }

  get maskedText(): string {
    this.#maskedText ??= maskCredentials(this.text, this.credentials);
    return this.#maskedText;
  }

  /** The fenced block of a Markdown file around an offset. */
  blockAt(offset: number): CodeBlock | undefined {
    return this.markdown.blockAt(offset);
  }

  /** The line before and after a range, as far as `reach`, so that a very long line costs no more than a short one. */
  around(start: number, end = start, reach = 200): { before: string; after: string } {
    const before = this.text.slice(Math.max(start - reach, this.text.startsWith('\uFEFF') ? 1 : 0), start);
    const after = this.text.slice(end, end + reach);
    const lineEnd = after.search(/[\r\n]/);
    return {
      before: before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1),
      after: lineEnd < 0 ? after : after.slice(0, lineEnd),
    };
  }
}

/** A file in any encoding, to be read but never written back. A stray byte must not hide it from review. */
export const sourceOf = onceInPlace((file: SkillFile): Source | undefined => {
  const { text, bytes, path } = file;
  if (text !== undefined) return new Source(file, text);
  const isText =
    isMarkdown(path) || languageOf(path, bytes.toString('latin1', 0, 200)) || isUtf16(bytes) || !bytes.includes(0);
  return isText ? new Source(file, decodeText(bytes).text) : undefined;
});

/** The text files of a skill, a plugin or a marketplace, by path. */
export const sourcesOf = once(
  ({ files }: Pick<FileSet, 'files'>): ReadonlyMap<string, Source> =>
    new Map(files.flatMap((file) => sourceOf(file) ?? []).map((source) => [source.path, source])),
);

/** Files that are not its own, and that a finding may point into: the analysis adds those that it follows. */
export const otherFilesOf = once((owner: Checkable) => {
  const marketplaces =
    owner.kind === 'plugin' ? owner.entries.map((entry) => [fileOf(owner, entry), entry.json.file] as const) : [];
  const excluded = owner.kind === 'skill' ? (owner.excluded ?? []).map((file) => [file.path, file] as const) : [];
  return new Map<string, SkillFile>([...marketplaces, ...excluded]);
});

export function sourceAt(owner: Checkable, path: string): Source | undefined {
  const other = otherFilesOf(owner).get(path);
  return sourcesOf(owner).get(path) ?? (other && sourceOf(other));
}
