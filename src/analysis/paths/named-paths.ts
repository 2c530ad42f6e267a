// Most skills name their files in code spans, lists, commands and plain words, not in links.

import { decodePath } from '../../base/decode.ts';
import { once } from '../../base/once.ts';
import { guess } from '../guesses.ts';
import type { Use } from '../programs/program.ts';
import { PLUGIN, PLUGIN_VARIABLE, SELF, SKILL } from '../programs/values.ts';
import { roleOf } from '../roles.ts';
import { isCalled, snippetAt } from '../snippets.ts';
import type { Source } from '../source.ts';

export interface Link {
  source: Source;
  /** As it is written, without a fragment or a query. */
  written: string;
  start: number;
}

/** A place where a text names a file. */
export interface NamedPath extends Link {
  /** With `named` it is in code or in bold, and with `plain` not even that. */
  use: 'link' | 'run' | 'read' | 'listed' | 'named' | 'plain';
  /** For a module's name: the path that it stands for. */
  meant?: string | undefined;
}

const NOT_RELATIVE = /[a-z][\w+.-]*:|[/?~]|www\./.source;
const IS_NOT_RELATIVE = new RegExp(`^(?:${NOT_RELATIVE})`, 'i');
/** Where a link to a file or a heading may be. Only the paragraphs that have one are parsed. */
const LINK_HINT = new RegExp(`(?:\\][(:]|=(?<=href=|src=))(?!\\s*["'<]?(?:${NOT_RELATIVE}))`, 'gi');

/** The links of a Markdown file to other files, and to headings. `written` is empty in those that stay in the file. */
export const linksIn = once((source: Source): (Link & { fragment: string })[] => {
  const offsets = source.isMarkdown ? [...source.text.matchAll(LINK_HINT)].map(({ index }) => index) : [];
  return (offsets.length > 0 ? source.markdown.destinationsAt(offsets) : [])
    .filter(({ destination }) => !IS_NOT_RELATIVE.test(destination))
    .map(({ destination, start }) => ({
      source,
      start,
      written: destination.replace(/[#?].*/, ''),
      fragment: decodePath(destination.split('#')[1] ?? ''),
    }));
});

/** Found from its first slash, since most of a text has none. */
const PATH =
  /\/(?<=((?:<[\w-]{1,30}>|"?\$\{?\w{1,40}\}?"|[\p{L}\p{N}_.~$@:{}%-]{0,100}))\/)[\p{L}\p{N}_.~$@:{}%/-]{1,300}/gu;
const WINDOWS_PATH = /\b[A-Z]:\\{1,2}Users\\[\w\\.-]{1,300}|(?<=[\s`"])(?:\.\\)?scripts\\[\w\\.-]{1,300}\.\w+/g;
/** A file name with no folder, at the start of a list item or of a table's row. */
const LISTED_NAME = /\.(?:md|py|sh)(?=`|\*\*)(?<=^(?:[-*+]|\d\.|\|) (?:\*\*)?[`*]([\w-]{1,80}\.\w\w))/gm;
const ENDING = /\.[a-z]\w{0,9}$/i;
const STARTS_ITEM = /^\s*(?:[-*+]|\d+\.|#{2,6}|(?:\|[^|]*)*\|)\s+(?:\*\*[^*]{1,60}\*\*[\s:–—-]+)?[`*]{0,3}$/;
const ENDS_ITEM = /^[`*]{0,3}\s*(?:$|[:|(–—→-])/;

export function useOf({ source, start, written }: Link): NamedPath['use'] {
  const { before, after } = source.around(start, start + written.length);
  const { code, program } = snippetAt(source, start) ?? {};
  const run = program?.uses.find(
    ({ how, offset, written }) => how !== 'read' && offset <= start && start < offset + written.length,
  );
  const command = program?.commands.findLast(({ offset }) => offset <= start)?.value;
  if (run?.language || (guess('told to run', before) && /`"?$/.test(before))) return 'run';
  if (written.startsWith('references/') && command?.startsWith(`cat ${written}`)) return 'run';
  if (guess('told to read', before) || /(?:^|\s)@$|\]\(file:\/\/$/.test(before)) return 'read';
  if (STARTS_ITEM.test(before) && ENDS_ITEM.test(after)) return 'listed';
  const isProgram = /^[.${<~/]|^scripts\//.test(written) && /(?:\/[\w-]+|\.(?:sh|py|[cm]?js|ps1))$/.test(written);
  // A list of files in a block has more blanks, or a comment, after each.
  const isCommand = run && code && program && /^"?(?:$|`| [^\s#])/.test(after);
  if (isProgram && isCommand && (code.language !== undefined || isCalled(source, code, program, start))) return 'run';
  return before.endsWith('**') || (code && code.language === undefined) ? 'named' : 'plain';
}

/** Whatever has the form of a path, in any text. */
export const pathsIn = once((source: Source): Link[] => {
  const { text } = source;
  const found: Link[] = [];
  for (const { 0: rest, 1: first = '', index } of text.matchAll(PATH)) {
    const isOnDisk = first === 'file:' && rest.startsWith('///');
    if (rest.startsWith('//') && !isOnDisk) continue;
    const whole = isOnDisk ? rest.slice(2) : (first + rest).replace(/^["@]/, '');
    const written = whole.replace(/[.:]+$/, '');
    // A word such as "and/or", or a route such as /api/users.
    if (
      !ENDING.test(written) &&
      !/(?:scripts|references?|bin|skills)\/|^[${<]|^\.\.\/|^\/(?:Users|home)\//.test(written)
    )
      continue;
    const end = index + rest.length;
    // The start of a pattern, or the words of a link.
    if (/^(?:[<[(]|`?\**\][([])/.test(text.slice(end, end + 6))) continue;
    if (text[end] === '*' && text[end + 1] !== '*' && text[end - whole.length - 1] !== '*') continue;
    found.push({ source, written, start: end - whole.length });
  }
  for (const { 0: written, index: start } of /\\(?<=Users\\|scripts\\)/.test(text) ? text.matchAll(WINDOWS_PATH) : [])
    found.push({ source, written, start });
  return found;
});

export function listedNamesIn(source: Source): NamedPath[] {
  return [...source.text.matchAll(LISTED_NAME)]
    .map(({ 0: ending, 1: written = '', index }) => ({
      source,
      written,
      start: index + ending.length - written.length,
    }))
    .flatMap((link) => (useOf(link) === 'listed' ? { ...link, use: 'listed' as const } : []));
}

/** As in `python -m scripts.report`. */
export function modulesIn(source: Source): NamedPath[] {
  return [...source.text.matchAll(/(?<= -m )\w+(?:\.\w+)+(?![\w/<{[$*%-]|\.\S)/g)].flatMap(
    ({ 0: written, index: start }) => {
      const use = snippetAt(source, start)?.program.uses.find(
        ({ offset, language }) => offset === start && language === 'python',
      );
      return use ? { source, written, start, use: 'run' as const, meant: use.paths[0] } : [];
    },
  );
}

const FROM_PLUGIN = new RegExp(`^\\$\\{?(?:${PLUGIN_VARIABLE})(?::-[^}]*)?\\}?"?(?=/.)`);
/** The folder of a pattern, as in ${CLAUDE_PLUGIN_ROOT}/forms/<kind>.md. */
const BEFORE_PATTERN = new RegExp(
  `(?:\\$\\{?(?:${PLUGIN_VARIABLE}|CLAUDE_SKILL_DIR)\\}?"?|(?<![\\w./}-])\\.\\.)(?:/[\\w.-]{1,100}){1,10}(?<!\\.)(?=/[\\w.-]{0,100}(?:\\*(?!\\*[^/])|[<{]))`,
  'g',
);

function pathsAndFoldersIn(source: Source) {
  const folders = Array.from(source.text.matchAll(BEFORE_PATTERN), ({ 0: written, index: start }) => ({
    written,
    start,
  }));
  return [...new Map([...pathsIn(source), ...folders].map((each) => [each.start, each])).values()];
}

const UPWARD = /^(\{baseDir\}\/|\$\{?CLAUDE_SKILL_DIR\}?"?\/)?(?=\.\.\/)/;

/** The paths of a text that start from its plugin's folder, or lead upward. */
export const pathsAroundIn = once((source: Source): Use[] =>
  (/PLUGIN_ROOT|extensionPath|\.\.\//.test(source.text) ? pathsAndFoldersIn(source) : []).flatMap(
    ({ written, start: offset }) => {
      const fromPlugin = written.replace(FROM_PLUGIN, PLUGIN);
      const path =
        fromPlugin === written
          ? written.replace(UPWARD, (_, lead) => (lead ? `${SKILL}/` : `${SELF}/../`))
          : fromPlugin;
      // A README or a licence is a pointer for whoever browses the repository.
      const isPart = path !== written && (fromPlugin !== written || !/people|test/.test(roleOf(written)));
      return isPart ? { how: 'read' as const, paths: [path], written, offset, isOptional: true } : [];
    },
  ),
);
