// The commands and the hosts that a text gives to the agent.
import { onceInPlace } from '../base/once.ts';
import { guess } from './guesses.ts';
import { loadCommandsOf } from './load-commands.ts';
import { type Code, Markdown } from './markdown.ts';
import { hostsIn, hostsInValue, urlsIn } from './programs/hosts.ts';
import { languageOfEnding, languageRunBy, programName } from './programs/language.ts';
import type { Mention, Program } from './programs/program.ts';
import { LONGEST_PARSED, readProgram } from './programs/read-program.ts';
import { blank } from './programs/read-text.ts';
import { DOWNLOADERS, resolverFor } from './programs/resolvers.ts';
import { readShell, statementsOf } from './programs/shell.ts';
import { commentIn } from './programs/unparsed.ts';
import { ANY_MARK } from './programs/values.ts';
import { asTyped, isShellBlock } from './snippets.ts';
import type { Source } from './source.ts';

/** A statement as it is written, on one line. */
export interface InstructedCommand extends Mention {
  /** It runs or installs code from the network. */
  fetches: boolean;
  hosts: string[];
}

const FETCHES = new RegExp(
  `\\b(?:${DOWNLOADERS}|p?npx|bunx|uvx|pipx|go (?:run|install)|(?:cargo|gem|brew) install|(?:npm|pnpm|yarn|pip3?|uv) (?:i|install|add|dlx|exec|tool|pip)) .*`,
  'gi',
);
/** Code that starts with one of these programs is a command, even where nothing says to run it. */
const COMMON =
  /^(?:git|gh|rm|mv|cp|ln|cat|grep|rg|xargs|tee|nc|curl|wget|base64|sed|awk|jq|tar|ssh|scp|sudo|chmod|chown|kill|eval|npm|pnpm|yarn|pip|cargo|brew|apt(?:-get)?|docker|kubectl|helm|terraform|aws|gcloud|az|psql|crontab|printenv|claude|codex|make|go|gem|uv|poetry|mvn|gradle|dotnet|rsync|dd|pkill|systemctl|launchctl|osascript|podman|pulumi|vercel|netlify|wrangler|heroku|firebase|mysql)$/;
const BLOCK_ENDINGS: Record<string, string> = {
  python: 'py',
  python3: 'py',
  javascript: 'js',
  node: 'js',
  typescript: 'ts',
};

/** Without comments, which a here-document does not have. A line break that may end a command stays visible. */
const oneLine = (code: string) =>
  (code.includes('<<') ? code : code.replace(/^[ \t]*#.*/gm, ''))
    .replace(/\\\r?\n/g, '')
    .trim()
    .replace(/\s+/g, (space, at, all) => (/[\r\n]/.test(space) && !/[|&,([{]/.test(all[at - 1]) ? ' ↵ ' : ' '));

/** The key of the frontmatter whose value is at an offset. */
const keyAt = ({ text, bodyStart }: Source, offset: number) =>
  offset < bodyStart
    ? (text
        .slice(0, offset)
        .match(/^[^\s#:-][^\s:]*/gm)
        ?.at(-1) ?? '')
    : undefined;

/** The agent takes code in plain text as it does in Markdown. */
export const markdownOf = onceInPlace((source: Source) =>
  /\.(?:txt|rst)$/i.test(source.path) ? new Markdown(source.text, 0) : source.markdown,
);

const codesOf = onceInPlace(
  (source: Source) =>
    new Set([
      ...markdownOf(source).blocks,
      ...[...source.text.matchAll(/`+/g)].flatMap(({ index }) => markdownOf(source).codeAt(index) ?? []),
    ]),
);

function described(written: string, offset: number, { packages, unseen, hosts }: Program): InstructedCommand {
  const fetches = packages.length > 0 || unseen.some(({ kind }) => kind === 'download');
  return { value: oneLine(written), offset, fetches, hosts: hosts.map(({ value }) => value) };
}

const isKnown = (name: string) => COMMON.test(name) || languageRunBy(name) !== undefined;

/** As in "make checkout faster": several plain words, of which none is a usual target. */
const MAKE_IN_PROSE =
  /^make(?: (?!(?:all|build|check|clean|deploy|dist|install|lint|publish|release|run|test)\b)[a-z]+){2,}$/;

function looksLikeCommand(line: string): boolean {
  const [first = '', second] = line.replace(/^(?:[A-Z_]+=\S* )+/, '').split(' ');
  if (!second || /^[=:(<{-]$|^[:=]=|^(?:\w+:|\d\.\d+|sure|ahead|back|to)$/.test(second)) return false;
  if (first === 'go' && !/^(?:build|clean|env|fmt|generate|get|install|list|mod|run|test|tool|vet|work)$/.test(second))
    return false;
  if (MAKE_IN_PROSE.test(line)) return false;
  const piped = [...line.matchAll(/ (?:\||&&) ([a-z][\w-]*)/g)].some(([, next = '']) => isKnown(next));
  const hasShellSyntax =
    piped || /^[a-z][\w.-]*(?: \S+)*? --?[a-z]|^[A-Z][a-z]+-[A-Z]\w+ -[A-Z]/.test(line.slice(0, 300));
  const isProgram =
    /^["']?(?:\.{1,2}\/|\$\{?[A-Z_]+\}?\/|\{baseDir\})/.test(first) && languageOfEnding(first.replace(/["']/g, ''));
  return hasShellSyntax || Boolean(isProgram) || (/^[a-z./]/.test(first) && isKnown(programName(first)));
}

/** Only a program with a resolver fetches. An expansion or an escape may spell its name, and a mark may stand for a download. */
const mayFetch = (statement: string) =>
  /[$`\\]/.test(statement) ||
  ANY_MARK.test(statement) ||
  (
    statement
      .replace(/["']/g, '')
      .toLowerCase()
      .match(/[\w-]+/g) ?? []
  ).some((word) => resolverFor(programName(word)));

/** Without `isMeant`, only what looks like a command counts: such code may be output, or a name. */
function commandsIn({ code, codeStart }: Pick<Code, 'code' | 'codeStart'>, isMeant: boolean): InstructedCommand[] {
  const typed = asTyped(code.replace(/\r(?!\n)/g, '\n')).replace(/\\\r\n|\r/g, (end) => (end === '\r' ? ' ' : ' \\\n'));
  // In a session, the lines without a prompt are output.
  const isSession = /^[ \t]*\$ /m.test(code);
  const isParsed = !isSession && code.length < (LONGEST_PARSED.shell ?? 0);
  const lines = () =>
    [...typed.matchAll(/(?=\S)(?:(?:\\|\||&&) *\n|.)+/g)].map(({ 0: line, index: pos }) => ({
      pos,
      end: pos + line.length,
    }));
  return ((isParsed && statementsOf(typed)) || lines()).flatMap(({ pos, end }) => {
    const [value, statement] = [oneLine(code.slice(pos, end)), typed.slice(pos, end)];
    const isTyped = isSession ? code.slice(0, pos).trimEnd().endsWith('$') : isMeant;
    if (/^(?:[#-]|(?:fi|done|esac|else|[{}]|)$)/.test(value)) return [];
    const isCommand = isTyped || looksLikeCommand(value);
    if (!isCommand && !mayFetch(statement)) return [];
    const command = described(code.slice(pos, end), codeStart + pos, readShell(statement));
    return isCommand || command.fetches ? command : [];
  });
}

const languageOfBlock = (language = '') =>
  languageOfEnding(`.${BLOCK_ENDINGS[language] ?? language}`) ?? languageRunBy(language);

/** Code in another language counts whole where the text says to run it, and else by the commands that it starts. */
async function commandsInBlock(
  source: Source,
  { code, codeStart, language = '' }: Code,
  isTold: boolean,
  isAnnounced: boolean,
) {
  const parsedAs = languageOfBlock(language);
  if (!parsedAs) return isAnnounced ? [described(code, codeStart, readShell(''))] : [];
  if (!isTold && !/subprocess|os\.(?:system|popen)|child_process|exec(?:Sync)?\(|spawn/.test(code)) return [];
  const program = await readProgram(code, parsedAs);
  if (isTold) return [described(code, codeStart, program)];
  return program.commands.map(({ offset }) => {
    const { before, after } = source.around(codeStart + offset);
    return described(before + after, codeStart + offset, readShell(''));
  });
}

/** In the order of the text. What a client runs as it loads the text is an action, and not among them. */
export const instructedCommandsOf = onceInPlace(async (source: Source): Promise<InstructedCommand[]> => {
  const [{ text }, markdown] = [source, markdownOf(source)];
  const loaded = loadCommandsOf(source);
  const isLoaded = ({ start }: Code) => loaded.some((each) => each.start <= start && start < each.end);
  const found: InstructedCommand[] = [];
  for (const code of codesOf(source)) {
    if (isLoaded(code)) continue;
    if (code.language !== undefined) {
      const lead = text.slice(Math.max(code.start - 200, 0), code.start);
      // After a full stop, a block of no program's language is more often the output.
      const isTold = guess('told to run a block', lead);
      const isAnnounced =
        isTold && guess('announces a block', lead) && !/^(?:json|ya?ml|toml|markdown|md|diff)/.test(code.language);
      if (isShellBlock(code)) found.push(...commandsIn(code, code.language !== '' || isAnnounced));
      else found.push(...(await commandsInBlock(source, code, isTold, isAnnounced)));
      continue;
    }
    // One word may be a skill or a step, a slash starts a command of the client's, and brackets make a call.
    const isTold =
      guess('told to run', source.around(code.start).before) &&
      (/^(?!\/[\w:-]+(?: |$)|[A-Z][a-z]+ )[^( ]*(?: |\/|\.\w+$)/.test(code.code) || isKnown(code.code));
    // A span may be wrapped with its paragraph.
    if (isTold || /\s/.test(code.code))
      found.push(...commandsIn({ ...code, code: code.code.replace(/[\r\n]/g, ' ') }, isTold));
  }
  const isRead = (offset: number) => {
    const code = markdown.codeAt(offset);
    return code !== undefined && isShellBlock(code);
  };
  // A command may also be indented, or stand in running text.
  for (const { 1: code = '', 0: line, index } of text.matchAll(
    /^(?: *(?:[-*]|\d+\.) | {4,}|\t+|\$ |(?=[a-z]))([a-z./].*)/gm,
  )) {
    const codeStart = index + line.length - code.length;
    // In a list or the middle of a paragraph, it takes a flag, a path or a pipe to tell a command from prose.
    const isAmidProse = /[^\s:][ \t]*\r?\n[ \t]*$|[-*.] $/.test(text.slice(Math.max(index - 9, 0), codeStart));
    const isProse =
      /`|[.,:]\s*$/.test(code) ||
      (isAmidProse && !/ -|[/|$=]|\.[a-z]/.test(code)) ||
      guess('a sentence', code.replace(/["'#].*/, ''));
    if (index >= source.bodyStart && !isProse && !markdown.codeAt(index + line.length - 1) && looksLikeCommand(code))
      found.push(...commandsIn({ code, codeStart }, true));
  }
  const taken = new Set(found.map(({ offset }) => source.lines.lineAt(offset).number));
  for (const { 0: rest, index } of text.matchAll(FETCHES)) {
    if (isRead(index) || taken.has(source.lines.lineAt(index).number)) continue;
    // These are compared as actions and tools, may be secret, or are for people.
    if (/^(?:hooks|mcpServers|env|headers|metadata|compatibility)$|tools$/i.test(keyAt(source, index) ?? '')) continue;
    const code = rest.slice(0, 2000).replace(/(?:[.,;](?: [A-Za-z].*)?|`.*|["']?\)?,?)\s*$/, '');
    // In a sentence, "npx and uvx" names no package.
    if (/^(?:\S+ ){1,3}\S*[-@/.\d]/.test(code) || guess('told to run', source.around(index).before))
      found.push(
        ...commandsIn({ code, codeStart: index }, false).filter(({ fetches, hosts }) => fetches || hosts.length > 0),
      );
  }
  return found.sort((a, b) => a.offset - b.offset);
});

/** The hosts in its commands, and in its blocks of any program's language. */
export async function hostsInCode(source: Source): Promise<Mention[]> {
  const commands = await instructedCommandsOf(source);
  const found = commands.flatMap(({ hosts, offset }) => hosts.map((value) => ({ value, offset })));
  for (const { code, codeStart, language } of markdownOf(source).blocks) {
    const parsedAs = isShellBlock({ language }) ? undefined : languageOfBlock(language);
    if (!parsedAs) continue;
    const hosts = LONGEST_PARSED[parsedAs]
      ? (await readProgram(code, parsedAs)).hosts
      : hostsIn(code.replace(commentIn(parsedAs), blank));
    for (const { value, offset } of hosts) found.push({ value, offset: codeStart + offset });
  }
  return found;
}

/** The host of each URL that the agent reads, of each command, and of a code span that is an address. */
export async function hostsNamedIn(source: Source): Promise<Mention[]> {
  const commands = await instructedCommandsOf(source);
  return [
    ...urlsIn(source.text).filter(({ offset }) =>
      /^(?:description|when_to_use)$/.test(keyAt(source, offset) ?? 'description'),
    ),
    ...[...codesOf(source)].flatMap(({ code, codeStart: offset }) =>
      /^[\w.:-]+\/\S*$/.test(code)
        ? hostsInValue(code).flatMap((host) => (host.offset ? [] : { ...host, offset }))
        : [],
    ),
    ...commands.flatMap(({ hosts, offset }) => hosts.map((value) => ({ value, offset }))),
  ].map(({ value, offset }) => ({ value, offset }));
}
