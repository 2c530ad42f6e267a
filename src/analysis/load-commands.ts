// The commands that a client runs as it loads a skill or a command, before the agent reads it.
import { onceInPlace } from '../base/once.ts';
import type { Source } from './source.ts';

export interface LoadCommand {
  command: string;
  start: number;
  end: number;
}

const matches = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(({ 0: whole, 1: code = '', index }) => ({
    code,
    start: index,
    end: index + whole.length,
  }));

/** Claude Code runs each !`command`, and each block fenced with ```!. Gemini CLI's commands are TOML, with !{command}. */
export const loadCommandsOf = onceInPlace((source: Source): LoadCommand[] => {
  const { text, bodyStart } = source;
  const found = source.path.endsWith('.toml')
    ? matches(text, /!\{((?:[^{}]|\{\{?[^{}]*\}?\})+)\}/g)
    : [
        ...matches(text, /!(?<!\S!)`([^`]+)`/g),
        ...(text.includes('```!') ? source.markdown.blocks : []).filter(({ language }) => language === '!'),
        // Markdown sees no fence that is indented too far or is in a comment, and the client does.
        ...matches(text, /```!([\s\S]*?)(?:```|$)/g).filter(({ start }) => !source.blockAt(start)),
      ];
  return found
    .filter(({ start }) => start >= bodyStart)
    .map(({ code, start, end }) => ({ command: code.trim().replace(/\r\n?/g, '\n'), start, end }));
});
