// Finds, in any text, commands that run a download or decoded text.
import type { Program } from './program.ts';
import { DECODERS, DOWNLOADERS } from './resolvers.ts';
import { readShell } from './shell.ts';

const IN_SHELL = new RegExp(`\\b(?:${DOWNLOADERS}|${DECODERS}|powershell|pwsh)(?:\\.exe)?["']? (?!\\()`, 'gi');
/** What takes the output of a command that is written inside its arguments. */
const TAKES_OUTPUT =
  /(?:\b(?:(?:ba|z)?sh|source|eval|iex|invoke-expression)\b|(?<!\S)\.)(?: +-\w+)* +["']?(?:[$<]\(|`)[^()]*$/i;
/** In PowerShell, PHP, Ruby and the like, and in code that is only quoted. */
const AS_CALL =
  /(?:(?:exec|eval|Function) ?\(|\biex\b|Invoke-Expression)[^\r\n;|]{0,120}?(?:(DownloadString|\b(?:iwr|irm|Invoke-(?:WebRequest|RestMethod)) )|b(?:32|64|85)decode|base64_decode|decode64|atob|fromhex|unhexlify|FromBase64String|["'](?:base64|hex)\\?["'])/gi;
/** The start of such a call, found from its rarest character, which is three times as quick. */
const CALL_HINT = /\((?<=(?:exec|eval|Function) ?\()|x(?<=\biex|invoke-ex)/i;
/** Enough for a signed URL. */
const LONGEST_COMMAND = 2000;

export function unseenCodeIn(text: string): Program['unseen'] {
  const calls = CALL_HINT.test(text) ? [...text.matchAll(AS_CALL)] : [];
  const found = calls.map(({ 1: download, index }): Program['unseen'][number] => ({
    kind: download ? 'download' : 'encoded',
    offset: index,
  }));
  let end = 0;
  for (const { 0: name, index } of text.matchAll(IN_SHELL)) {
    if (index < end) continue;
    const start =
      index - (TAKES_OUTPUT.exec(text.slice(Math.max(index - 80, 0), index).replace(/[\s\S]*\n/, ''))?.[0].length ?? 0);
    const line = /^(?:[\\|]\s*\n|.)*/.exec(text.slice(start, start + LONGEST_COMMAND))?.[0] ?? '';
    // The command ends where the string or the code span around it does.
    const code = /^(?:"[^"]*"|'[^']*'|(?!\\n)[^"'`])*/.exec(line)?.[0] ?? '';
    end = start + code.length;
    if (start === index && !code.includes('|') && !/^p/i.test(name)) continue;
    for (const { kind, offset } of readShell(code.replace(/<(?=[\w-]+>)|(?<=<[\w-]+)>/g, '_')).unseen)
      found.push({ kind, offset: start + offset });
  }
  return found;
}
