// Code that no parser read: it is in another language, is too large, or has a syntax error.
import { hostsInValue } from './hosts.ts';
import { emptyProgram, type Language, type Program } from './program.ts';
import { readCode } from './read-text.ts';
import { unseenCodeIn } from './unseen-code.ts';
import { PLUGIN, PLUGIN_VARIABLE, SELF } from './values.ts';

/** Only those that start a line, since any other may be inside a string. Of a block, the starred lines. */
const COMMENTS: Partial<Record<Language, RegExp>> = {
  batch: /@?rem\b.*|::.*|'.*/,
  c: /#!.*|\/\/.*|\/\*.*?(?:\*\/|$(?:\s*\*(?!\/).*?(?=\*\/|$))*)/,
};
COMMENTS.javascript = COMMENTS.c as RegExp;
COMMENTS.php = new RegExp(`#(?!\\[).*|${COMMENTS.c?.source}`);

export const commentIn = (language: Language) =>
  new RegExp(`^[ \\t\\uFEFF]*(?:${(COMMENTS[language] ?? /#.*/).source})`, 'gim');

/** These stop the script when their file is missing. */
const IMPORTS: [pattern: RegExp, endings: string[]][] = [
  [/^[ \t]*require_relative[ (]["']([\w./-]{1,300})["']/gm, ['.rb', '']],
  [
    /^[ \t]*(?:\.|Import-Module) +["(]?(?:Join-Path )?\$PSScriptRoot(?:[\\/]| ["'])([\w.\\/-]{1,300})/gim,
    ['', '.psm1', '.psd1'],
  ],
];
const PRINTS = /^[ \t@]*(?:echo|print\w*|puts|warn|Write-\w+)\b[^;&|\r\n]*/gim;
const WORD = new RegExp(
  `(?:(${PLUGIN_VARIABLE})[}%"']{0,2}(?=[/\\\\])|[$%][\\w~:{]+[}%]?(?=[/\\\\])|%~dp0)?([\\w./\\\\-]{1,300})`,
  'g',
);

/** Any word may name a file that it runs, so each that could is tried. */
export function readUnparsed(text: string, language: Language, ending = ''): Program {
  const program = emptyProgram();
  const comments = [...text.matchAll(commentIn(language))].map(({ 0: { length }, index }): [number, number] => [
    index,
    index + length,
  ]);
  const code = readCode(program, text, language, comments).replace(PRINTS, ({ length }) => ' '.repeat(length));
  const known = new Set(program.hosts.map(({ value }) => value));
  for (const { 0: quoted, index } of code.matchAll(/"[^"\n]{1,500}"|'[^'\n]{1,500}'/g))
    for (const { value, offset } of hostsInValue(quoted))
      if (!known.has(value)) program.hosts.push({ value, offset: index + offset });
  program.unseen = unseenCodeIn(code);
  for (const [pattern, endings] of IMPORTS) {
    for (const { 1: written = '', index: offset } of code.matchAll(pattern))
      program.uses.push({ how: 'import', paths: endings.map((end) => `${SELF}/../${written}${end}`), written, offset });
  }
  const seen = new Set<string>();
  for (const { 0: written, 1: root, 2: path = '', index: offset } of code.matchAll(WORD)) {
    if (!/[./\\].*\w/.test(path) || seen.size === seen.add(written).size) continue;
    const paths = (root ? [PLUGIN] : [`${SELF}/..`, PLUGIN]).flatMap((base) => [
      `${base}/${path}`,
      `${base}/${path}${ending}`,
    ]);
    program.uses.push({ how: 'read', paths, written, offset, isOptional: true });
  }
  return program;
}
