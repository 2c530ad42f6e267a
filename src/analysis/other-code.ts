// The code in a text that is no shell command.
import type { Mention } from './programs/program.ts';
import { isShellBlock } from './snippets.ts';
import type { Source } from './source.ts';
import { markdownOf } from './text-commands.ts';

/** A block for words or output is code only where it has a call. */
const WORDS = /^(?:(?:plain)?te?xt|plain|markdown|md|output|log|csv|)$/;
const CALL = /\w\((?!s\))/;
const UNFENCED =
  /^[ \t]*<(pre|script)\b[\s\S]*?(?:<\/\1>|(?![\s\S]))|<(pre|script|code|kbd)\b[\s\S]{0,2000}?<\/\2>|^(?: {4}|\t)[ \t]*(?:\w+ = |await )?[\w.]+\(.*/gim;

/** Whatever its language, the agent may run it, or save it for a tool that does. */
export function otherCodeIn(source: Source): Mention[] {
  const markdown = markdownOf(source);
  const blocks = markdown.blocks.filter((block) =>
    WORDS.test(block.language) ? CALL.test(block.code) : block.language !== 'mermaid' && !isShellBlock(block),
  );
  return [
    ...blocks.map(({ code, codeStart }) => ({ value: code, offset: codeStart })),
    ...[...source.text.matchAll(UNFENCED)].flatMap(({ 0: value, index: offset }) =>
      offset < source.bodyStart || markdown.codeAt(offset + value.search(/\S/)) ? [] : { value, offset },
    ),
  ];
}
