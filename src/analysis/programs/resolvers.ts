// What a command does with its words. A program that has no resolver here is taken to read each path that it is given.
import { oncePerText } from '../../base/once.ts';
import { asHost, HOST } from './hosts.ts';
import { languageOfEnding, languageRunBy, programName } from './language.ts';
import type { Language, Mention, Use } from './program.ts';
import { ANY_MARK, ANY_UNKNOWN, DECODED, DOWNLOADED, PLUGIN, UNKNOWN } from './values.ts';

export interface Word extends Mention {
  written: string;
}

export type Effect = { word: Word } & (
  | ({ kind: 'use' } & Omit<Partial<Use>, 'written' | 'offset'>)
  | { kind: 'code'; language: Language }
  /** `ready`: it is tested for, or made. `output`: what the command prints. `folder`: where the effects after it happen. */
  | { kind: 'host' | 'package' | 'ready' | 'chmod' | 'output' | 'folder' | 'text' }
);

/** `input` is what is piped in. */
type Resolver = (args: Word[], name: string, input: Word | undefined) => Effect[];

const withValue = (word: Word, value: string): Word => ({ ...word, value });
const isFlag = ({ value }: Word) => /^[-+]./.test(value);
const isPath = ({ value }: Word) => /[/\\]|\.\w+$/.test(value) || ANY_MARK.test(value);
const each = (kind: 'ready' | 'chmod' | 'text', words: Word[]): Effect[] => words.map((word) => ({ kind, word }));

/** The flags at the start, each with the value that it takes if `valued` matches, and the words after them. */
function splitFlags(args: Word[], valued = /^$/) {
  const flags: { flag: string; word: Word }[] = [];
  let at = 0;
  for (let word = args[at]; word && isFlag(word); word = args[++at]) {
    const [flag = '', value] = word.value.split(/(?<=^--[\w-]+)=/);
    const next = value === undefined && valued.test(flag) ? args[++at] : undefined;
    flags.push({ flag, word: next ?? withValue(word, value ?? '') });
  }
  const given = (pattern: RegExp) => flags.filter(({ flag }) => pattern.test(flag)).map(({ word }) => word);
  return { given, rest: args.slice(at) };
}

/** The words that follow a flag, wherever it stands. */
const after = (args: Word[], flag: RegExp) => args.filter((_, at) => flag.test(args[at - 1]?.value ?? ''));

const NODE_ENDINGS = ['', '.js', '.ts', '.tsx', '.jsx', '.mjs', '.mts', '.cjs', '.cts', '.json', '.node'];
export const nodePaths = (path: string) => [path, `${path}/index`].flatMap((at) => NODE_ENDINGS.map((end) => at + end));
export const pythonPaths = (path: string) => [`${path}.py`, `${path}/__init__.py`];

const FLAGS: Partial<Record<Language, { code: RegExp; valued?: RegExp; loads?: RegExp }>> = {
  shell: { code: /^-[a-z]*c[a-z]*$/, valued: /^[-+][a-z]*[oO]$/, loads: /^--(?:rcfile|init-file)$/ },
  python: { code: /^-[A-Za-z]*c$/, valued: /^-(?:[WX]|[A-Za-z]*m)$/ },
  javascript: {
    code: /^(?:-[ep]+|--eval|--print)$/,
    valued: /^(?:-[cC]|--(?:env-file|config|tsconfig|conditions|cwd))$/,
    loads: /^(?:-r|--(?:require|import|preload|(?:experimental-)?loader))$/,
  },
  powershell: { code: /^-c(?:om\w*)?$/i, valued: /^-(?:e|ec|enc\w*|ep|ex\w*|w\w*)$/i },
  php: { code: /^-r$/, valued: /^-[cd]$/ },
};

function interpret(language: Language, args: Word[], input: Word | undefined): Effect[] {
  const { code = /^-[a-z]*[ceE]$/, valued = /^-I$/, loads = /^$/ } = FLAGS[language] ?? {};
  const { given, rest } = splitFlags(args, new RegExp(`${valued.source}|${loads.source}`, valued.flags));
  const effects = given(loads).map((word): Effect => ({ kind: 'use', how: 'import', word, language }));
  const [encoded] = language === 'powershell' ? given(/^-(?:e|ec|enc\w*)$/i) : [];
  if (encoded) return [{ kind: 'code', language, word: withValue(encoded, DECODED) }];
  const [module] = language === 'python' ? given(/^-[A-Za-z]*m$/) : [];
  if (module) {
    const path = module.value.replaceAll('.', '/');
    const paths = [...pythonPaths(path), `${path}/__main__.py`];
    return [
      { kind: 'use', word: module, paths, language, isOptional: true },
      ...resolve([module, ...rest], input).slice(1),
    ];
  }
  const [inline] = given(code).flatMap((word) => (word.value ? word : rest.slice(0, 1)));
  if (inline) {
    // PowerShell takes all the words that follow as its code.
    const value = language === 'powershell' ? rest.map((word) => word.value).join(' ') : inline.value;
    return [...effects, { kind: 'code', language, word: withValue(inline, value) }];
  }
  const readsInput = rest[0]?.value === '-' || (language === 'shell' && given(/^-[a-z]*s/).length > 0);
  // A flag that is not in the table may have a value, which is seldom a path.
  const word = readsInput ? undefined : (rest.find(isPath) ?? rest[0]);
  if (!word || word.value === '/dev/stdin')
    return input ? [...effects, { kind: 'code', language, word: input }] : effects;
  const { value } = word;
  const others = language === 'javascript' ? [...nodePaths(value), `${value}/package.json`] : [`${value}/__main__.py`];
  return [...effects, { kind: 'use', word, language, paths: [value, ...others], scripts: [] }];
}

const FOLDER_FLAG = /^(?:-C|--(?:chdir|directory|cwd|prefix|dir))$/;
const inFolders = (folders: Word[]): Effect[] => folders.map((word) => ({ kind: 'folder', word }));

/** For a program that starts the command after its own flags, variables and time limits. */
const wrapper =
  (valued?: RegExp): Resolver =>
  (args, name, input) => {
    const { given, rest } = splitFlags(args, valued);
    const start = rest.findIndex(({ value }) => !/^(?:\w+=|[\d.]+[smhd]?$|\/[a-z]$|-)/i.test(value));
    const words = start === -1 ? [] : [...rest.slice(start), ...(name === 'xargs' && input ? [input] : [])];
    const lines = name === 'env' ? given(/^-S$/) : words.slice(0, 1).filter(({ value }) => /^\w+ /.test(value));
    return [
      ...inFolders(given(FOLDER_FLAG)),
      ...lines.map((word): Effect => ({ kind: 'code', language: 'shell', word })),
      ...resolve(words, name === 'xargs' ? undefined : input),
    ];
  };

const RUNNER_FLAG =
  /^(?:-[npw]|--(?:with[\w-]*|from|spec|python|project|directory|env-file|extra|group|package|name|[\w-]*index[\w-]*|registry))$/;

/** For a program that fetches a package, and starts the command that it has. */
const runner: Resolver = (args, name, input) => {
  const { given, rest } = splitFlags(args, RUNNER_FLAG);
  const named = given(/^--(?:package|from|spec)$/).concat(name.startsWith('uv') ? [] : given(/^-p$/));
  const [first] = rest;
  if (!first) return [];
  const packages = [...(named.length > 0 ? named : [first]), ...given(/^--with$/)];
  const command = programName(first.value.replace(/(?<=.)@.*/, ''));
  return [
    ...packages.flatMap((word) => fetched(name, word)),
    ...(given(/^(?:-c|--call)$/).length > 0
      ? [{ kind: 'code' as const, language: 'shell' as const, word: first }]
      : []),
    ...(resolverFor(command)?.(rest.slice(1), command, input) ?? []),
  ];
};

/** A package may also be a folder of the plugin. */
const fetched = (name: string, word: Word): Effect[] =>
  /^[./~]/.test(word.value) || (ANY_MARK.test(word.value[0] ?? '') && word.value.includes('/'))
    ? [{ kind: 'use', word, paths: [`${word.value}/package.json`, word.value], scripts: [], isOptional: true }]
    : [{ kind: 'package', word: { ...word, written: `${name} ${word.written.replace(/["']/g, '')}` } }];

const installs = (name: string, args: Word[]) =>
  args.flatMap((word, at) =>
    isFlag(word) || /^-[rect]$|^--/.test(args[at - 1]?.value ?? '') ? [] : fetched(name, word),
  );

export const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

/** npm, pnpm, yarn and bun. */
const packageManager: Resolver = (args, name, input) => {
  const { given, rest } = splitFlags(args, FOLDER_FLAG);
  const [word, ...others] = rest;
  if (!word) return name === 'bun' ? interpret('javascript', args, input) : [];
  if (/^(?:exec|x|dlx|create)$/.test(word.value)) return runner(others, `${name} ${word.value}`, input);
  const isInstall = /^(?:i|install|ci|add)$/.test(word.value);
  const script = (/^run(?:-script)?$/.test(word.value) && splitFlags(others, FOLDER_FLAG).rest[0]) || word;
  if (name === 'bun' && (isPath(script) || given(/^-[ep]$/).length > 0))
    return interpret('javascript', script === word ? args : others, input);
  const scripts = isInstall ? INSTALL_SCRIPTS : ['pre', '', 'post'].map((when) => when + script.value);
  return [
    ...inFolders(after(args, FOLDER_FLAG).concat(given(FOLDER_FLAG)).slice(0, 1)),
    { kind: 'use', word, paths: ['package.json'], scripts, isOptional: true },
    ...(isInstall ? installs(`${name} install`, others) : []),
  ];
};

/** uv, and the tools that have its commands. */
const pythonManager: Resolver = (args, name, input) => {
  const { given, rest } = splitFlags(args, RUNNER_FLAG);
  const [{ value: command = '' } = {}, ...others] = rest;
  if (command === 'tool' || command === 'pip') return pythonManager(others, `${name} ${command}`, input);
  if (command === 'install' || command === 'add') return installs(`${name} ${command}`, others);
  if (command !== 'run') return [];
  if (name === 'pipx' || name === 'uv tool') return runner(others, `${name} run`, input);
  const run = splitFlags(others, RUNNER_FLAG);
  const [first] = run.rest;
  const isScript = first && (/\.py$|^-$/.test(first.value) || run.given(/^(?:-s|--script)$/).length > 0);
  const module = run.given(/^(?:-m|--module)$/).map((word) => withValue(word, '-m'));
  return [
    ...run.given(/^--with$/).flatMap((word) => fetched(`${name} run --with`, word)),
    ...inFolders([...given(FOLDER_FLAG), ...run.given(FOLDER_FLAG)]),
    ...(isScript || module[0] ? interpret('python', [...module, ...run.rest], input) : resolve(run.rest, input)),
  ];
};

const ADDRESS = new RegExp(`^(?:[\\w.-]+@)?(${HOST})([:/]|$)`, 'i');
const WHOLE_HOST = new RegExp(`^(?:[\\w-]+\\.)${HOST}$`, 'i');
const TAKES_NO_HOST =
  /^-[a-zA-Z]*[odTHFAbcDEKPiu]$|^--[\w-]*(?:out|data|header|form|file|cert|key|config|cookie|agent|dir|user)/i;

/** `separator` must follow the host, where a word without it is a file. */
const contacts =
  (separator = /^/): Resolver =>
  (args, name) =>
    args.flatMap((word, at): Effect | [] => {
      const flag = args[at - 1]?.value ?? '';
      if (/^(?:-[a-zA-Z]*o|--output(?:-document)?|-OutFile)$/.test(flag) || (name === 'wget' && flag.endsWith('O')))
        return { kind: 'ready', word };
      const [, written = '', next = ''] = ADDRESS.exec(word.value) ?? [];
      const isValue = flag !== '-O' && TAKES_NO_HOST.test(flag) && next !== '/';
      const host = isValue || !separator.test(next) ? undefined : asHost(written);
      return host ? { kind: 'host', word: withValue(word, host) } : [];
    });

const prints = (args: Word[], value: string): Effect[] =>
  args.slice(0, 1).map((word) => ({ kind: 'output', word: withValue(word, value) }));
const operands = (args: Word[]) => args.filter((word) => !isFlag(word));
const lastOperand = (args: Word[]) => operands(args).at(-1)?.value ?? UNKNOWN;
const evaluates = (language: Language, args: Word[]): Effect[] =>
  args
    .slice(0, 1)
    .map((word) => ({ kind: 'code', language, word: withValue(word, args.map(({ value }) => value).join(' ')) }));

export const DOWNLOADERS = 'curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod';
export const DECODERS = 'base64|base32|xxd|openssl';

// biome-ignore format: a table
const RESOLVERS: [names: string, resolver: Resolver][] = [
  ['echo|printf', (args, name) => {
    const [format = '', ...rest] = splitFlags(args).rest.map(({ value }) => value);
    const text = name === 'echo' ? [format, ...rest].join(' ') : format.replace(/%[sb]/g, () => rest.shift() ?? '').replaceAll('\\n', '\n');
    return [...each('text', args), ...prints(args, text.trim())];
  }],
  ['dirname', (args) => [...each('text', args), ...prints(args, `${lastOperand(args)}/..`)]],
  ['realpath|g?readlink|cygpath|wslpath', (args) => [...each('text', args), ...prints(args, lastOperand(args))]],
  ['which|type|hash', (args) => [...each('ready', args), ...prints(args, lastOperand(args))]],
  ['mktemp', (args) => prints(args, '/tmp/made')],
  ['\\[|test|mkdir|touch|rm|rmdir', (args) => each('ready', args)],
  ['tee', (args, _, input) => [...each('ready', args), ...prints(args, input?.value ?? UNKNOWN)]],
  ['cp|mv|ln|install', (args) => each('ready', args.slice(-1))],
  ['chmod', (args) => each('chmod', args)],
  ['source|\\.', (args, _, input) => interpret('shell', args.slice(0, 1), input).map((effect) => effect.kind === 'use' ? { ...effect, how: 'import' } : effect)],
  ['eval', (args) => evaluates('shell', args)],
  ['iex|invoke-expression', (args, _, input) => evaluates('powershell', input ? [input] : args)],
  ['trap', (args) => evaluates('shell', operands(args).slice(0, 1))],
  ['su|script|flock', (args) => evaluates('shell', after(args, /^-\w*c$/))],
  ['find', (args) => resolve(args.slice(args.findIndex(({ value }) => /^-(?:exec|ok)/.test(value)) + 1 || args.length).map((word) => withValue(word, word.value.replace('{}', `${args[0]?.value}/${UNKNOWN}`))))],
  ['command', (args, name, input) => /^-\w*v/i.test(args[0]?.value ?? '') ? resolve([withValue(args[0] as Word, 'which'), ...args]) : wrapper()(args, name, input)],
  ['env|cross-env', wrapper(/^(?:-[uCS]|--chdir|--unset)$/)],
  ['sudo|doas', wrapper(/^-[a-zA-Z]*[ughp]$|^--(?:user|group)$/)],
  ['xargs', wrapper(/^-[InPLdEsa]$/)],
  ['exec|builtin|nohup|nice|time|g?timeout|stdbuf|setsid|caffeinate|watch|busybox|cmd|start|call', wrapper(/^-[ask]$/)],
  ['npx|pnpx|bunx|uvx', runner],
  ['npm|pnpm|yarn|bun', packageManager],
  ['uv|pipx?|poetry|pipenv|pdm|hatch|conda|go|cargo|gem|brew', pythonManager],
  ['deno', (args, _, input) => args[0]?.value === 'eval' ? evaluates('javascript', args.slice(1)) : interpret('javascript', args.slice(Number(args[0]?.value === 'run')), input)],
  ['g?make|just', (args, name) => [
    ...inFolders(after(args, FOLDER_FLAG)),
    ...args.slice(0, 1).map((word): Effect => ({ kind: 'use', word, language: 'other', isOptional: true, paths: [...after(args, /^(?:-f|--(?:make|just)?file)$/).map(({ value }) => value), name === 'just' ? 'justfile' : 'Makefile'] })),
  ]],
  ['docker|podman', (args, name) => args[0]?.value === 'run' ? splitFlags(args.slice(1), /^-[evpwu]$|^--(?!rm|interactive|tty|init|detach|privileged|read-only)/).rest.slice(0, 1).flatMap((word) => fetched(`${name} run`, word)) : []],
  [DOWNLOADERS, (args, name) => [...contacts()(args, name, undefined), ...prints(args, DOWNLOADED)]],
  ['nc|ncat|netcat|telnet|ssh|sftp|ftp|ping|dig|nslookup|https?|xh', contacts()],
  ['git|scp|rsync', contacts(/:/)],
  [DECODERS, (args) => args.some(({ value }) => /^(?:-\w*[dDr]\w*|--decode)$/.test(value)) ? prints(args, DECODED) : []],
];
const BY_NAME = RESOLVERS.map(([names, resolver]) => [new RegExp(`^(?:${names})$`), resolver] as const);

const KNOWN = new RegExp(`^(?:${RESOLVERS.map(([names]) => names).join('|')})$`);

export const resolverFor = oncePerText((name): Resolver | undefined => {
  if (KNOWN.test(name)) return BY_NAME.find(([names]) => names.test(name))?.[1];
  const language = languageRunBy(name);
  return language && ((args, _, input) => interpret(language, args, input));
}, 500);

const programAt = oncePerText(
  (word) => ({
    name: programName(word),
    isFile: /[/\\]/.test(word) || ANY_UNKNOWN.test(word) || languageOfEnding(word) !== undefined,
  }),
  500,
);

export function resolve([word, ...args]: Word[], input?: Word): Effect[] {
  if (!word) return [];
  const { name, isFile } = programAt(word.value);
  const resolver = resolverFor(name);
  // Clients put a plugin's bin/ on the PATH.
  const itself: Effect = isFile
    ? { kind: 'use', word, isDirect: word.value.includes('/') }
    : { kind: 'use', word, paths: [`${PLUGIN}/bin/${word.value}`], isOptional: true };
  if (resolver) return [itself, ...resolver(args, name, input)];
  // A program that we do not know may be a wrapper too.
  const last = args.findLastIndex(({ value }) => /^-[ce]$|[\uFDD0-\uFDD2]/.test(value));
  const inner = args.findIndex(({ value }, at) => at < last && resolverFor(value));
  const hosts = after(args, /^(?:-h|--host(?:name)?|--server)$/).filter(
    ({ value }) => !isFile && WHOLE_HOST.test(value),
  );
  return [
    itself,
    ...hosts.flatMap((next) => contacts()([next], name, undefined)),
    ...(inner === -1 ? [] : resolve(args.slice(inner))),
  ];
}
