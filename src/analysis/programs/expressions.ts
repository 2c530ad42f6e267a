// What Python and JavaScript have in common: paths that are put together, and calls that start or load something.
import { oncePerText } from '../../base/once.ts';
import { hostsInValue } from './hosts.ts';
import { type Language, madeAtRunTime, noteCode, type Program, type Use } from './program.ts';
import { nodePaths, pythonPaths } from './resolvers.ts';
import * as V from './values.ts';

/**
 * The `parts` of a `member` start with its object, and those of a `call` with what is called. Code that is `guarded`
 * is ready for a file to be missing.
 */
export interface Expression {
  kind: 'text' | 'name' | 'concat' | 'either' | 'list' | 'member' | 'call' | 'guarded' | 'other';
  /** The text, the name, or the member's name. */
  value: string;
  parts: Expression[];
  start: number;
  end: number;
  /** What it is called, and the values that it may take, once they are worked out. */
  name?: string | undefined;
  values?: string[] | undefined;
}

export const expressionOf = (
  kind: Expression['kind'],
  parts: Expression[],
  value: string,
  start: number,
  end: number,
): Expression => ({ kind, value, parts, start, end, name: undefined, values: undefined });

/** All that is ever assigned to each name, whatever its scope. */
export type Bindings = Map<string, Expression[]>;

export const bind = (bindings: Bindings, name: string, value: Expression) =>
  bindings.get(name)?.push(value) ?? bindings.set(name, [value]);

const CONSTANTS: [name: RegExp, value: string][] = [
  [/^(?:__file__|__filename|import\.meta\.(?:url|filename|path)|sys\.argv\.0|process\.argv\.1)$/, V.SELF],
  [/^(?:__dirname|import\.meta\.dir(?:name)?)$/, `${V.SELF}/..`],
  [/^sys\.executable$/, 'python'],
  [/^process\.execPath$/, 'node'],
  [/^(?:os|path)\.sep$/, '/'],
  [/^(?:os\.getcwd|process\.cwd|pathlib\.Path\.cwd)$/, V.PROJECT],
  [/^(?:os\.homedir|pathlib\.Path\.home)$/, '~'],
];
const ENVIRONMENT = /^(?:os\.(?:environ(?:\.get)?|getenv)|(?:process|Bun)\.env|Deno\.env\.get)$/;
const PATH_MODULE = /^(?:(?:os\.|posix)?path|pathlib|os|fs|url|shlex|glob|shutil)\b/;
const JOINS = /^(?:join|joinpath|resolve|(?:Pure|Posix)?Path)$/;
const KEEPS =
  /^(?:str|String|fspath|(?:abs|real|norm)path(?:Sync)?|normalize|fileURLToPath|pathToFileURL|as_posix|absolute|expanduser|toString|pathname|href|quote|strip|trim|which)$/;
const LISTS = /^(?:r?glob|iterdir|listdir|scandir|walk|readdir(?:Sync)?)$/;
const DECODES = /(?:b(?:16|32|64|85)decode|decodebytes|atob|fromhex|unhexlify|a2b_\w+|marshal\.loads)$/;
const DOWNLOADS = /^(?:fetch|(?:requests|httpx|axios)\.(?:get|post)|.*urlopen)$/;

const STARTS_PROCESS =
  /^(?:(?:subprocess|child_process|execa|cross-spawn|pty|pexpect)(?:\.(?![A-Z]{2}|on$)\w+)?|os\.(?:system|popen|(?:exec|spawn|posix_spawn)\w*)|asyncio\.(?:subprocess\.)?create_subprocess_\w+|Bun\.(?:spawn\w*|\$)|(?:bun|zx)\.\$|Deno\.Command|shelljs\.exec|(?:.*\.)?(?:exec(?:File)?|spawn)Sync)$/;
const EVALUATES = /^(?:(?:globalThis\.|builtins\.)?(?:eval|exec|Function)|vm\.(?:run\w+|Script))$/;
const LOADS_FILE =
  /(?:^|\.)(?:run_path|spec_from_file_location|SourceFileLoader|CDLL|Worker|dlopen)$|^child_process\.fork$/;
const LOADS_MODULE = /^(?:require|import|__import__|importlib\.import_module|runpy\.run_module|module\.createRequire)$/;
const PRINTS = /^(?:print|console\.\w+|(?:sys|process)\.std(?:out|err)\.write|sys\.exit)$/;
const INTO_A_FILE = /,\s{0,99}file ?=(?! ?sys\.)/;

const anyPattern = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));
/** Most names are none of these, and need no closer look. */
const GIVES_VALUE = anyPattern(DECODES, DOWNLOADS, /^Buffer\.from$|\.parents\.\d$/);
const SHAPES_VALUE = anyPattern(JOINS, KEEPS, LISTS, /^(?:split|dirname|parents?|with_name|URL)$/);
const ACTS = anyPattern(LOADS_FILE, LOADS_MODULE, STARTS_PROCESS, EVALUATES, /^sys\.path\.|\.chdir$/);

const NOT_KNOWN = [V.UNKNOWN];

function madeFrom(inputs: string[][]): string[] {
  const value = V.madeFrom(inputs.map(V.madeFrom));
  return value === V.UNKNOWN ? NOT_KNOWN : [value];
}

/** What a name means. A program calls few names many times. */
const meaningOf = oncePerText((name) => {
  const last = name.slice(name.lastIndexOf('.') + 1);
  return {
    last,
    constant: CONSTANTS.find(([pattern]) => pattern.test(name))?.[1],
    isEnvironment: ENVIRONMENT.test(name),
    isPathModule: PATH_MODULE.test(name),
    givesValue: GIVES_VALUE.test(name) || SHAPES_VALUE.test(last),
    acts: ACTS.test(name),
    prints: PRINTS.test(name),
  };
}, 10_000);

/** Adds to `program` what the code runs, loads and reads. */
export function readExpressions(
  roots: Expression[],
  bindings: Bindings,
  { text, language, program }: { text: string; language: Language; program: Program },
) {
  const names = new Map<string, Expression>();
  /** All uses of a name share what is known of it. */
  function holderOf(expression: Expression): Expression {
    if (expression.kind !== 'name') return expression;
    const first = names.get(expression.value);
    if (!first) names.set(expression.value, expression);
    return first ?? expression;
  }

  /** As the library calls it, such as `subprocess.run`, whatever it was imported as. */
  function nameOf(expression: Expression | undefined): string {
    if (!expression) return '';
    const holder = holderOf(expression);
    if (holder.name === undefined) {
      // Names may be bound in a circle, so this stands in while it is worked out.
      holder.name = '';
      holder.name = findName(expression);
    }
    return holder.name;
  }

  function valuesOf(expression: Expression | undefined): string[] {
    if (!expression) return NOT_KNOWN;
    const holder = holderOf(expression);
    if (holder.values === undefined) {
      holder.values = NOT_KNOWN;
      const values = evaluate(expression);
      holder.values = values === NOT_KNOWN ? values : V.anyOf(values);
    }
    return holder.values;
  }

  function findName({ kind, value, parts }: Expression): string {
    const first = parts[0];
    const second = parts[1];
    if (kind === 'name') return bindings.get(value)?.map(nameOf).find(Boolean) ?? value;
    if (kind === 'member') return `${nameOf(first)}.${value}`.replace(/\.(?:default|promises|posix)$/, '').slice(-99);
    if (kind !== 'call') return '';
    const callee = nameOf(first);
    if (callee === 'module.createRequire') return 'require';
    if (LOADS_MODULE.test(callee)) return second?.kind === 'text' ? second.value.replace(/^node:/, '') : '';
    return /promisify$/.test(callee) ? nameOf(second) : '';
  }

  function evaluate(expression: Expression): string[] {
    const { kind, value, parts } = expression;
    if (kind === 'text') return [value];
    if (kind === 'concat' || kind === 'list') return V.joined(parts.map(valuesOf), kind === 'list' ? V.BREAK : '');
    if (kind === 'either') return parts.flatMap(valuesOf);
    const callee = kind === 'call' ? (parts[0] as Expression) : expression;
    const name = nameOf(callee);
    const { last, constant, isEnvironment, givesValue } = meaningOf(name);
    if (constant) return [constant];
    if (kind === 'name') return bindings.get(value)?.flatMap(valuesOf) ?? NOT_KNOWN;
    const object = callee.kind === 'member' ? callee.parts[0] : undefined;
    const args = kind === 'call' ? parts.slice(1).map(valuesOf) : [];
    if (kind === 'member' && meaningOf(nameOf(object)).isEnvironment) return [V.valueOfVariable(value)];
    if (isEnvironment) return [...(args[0] ?? []).map(V.valueOfVariable), ...(args[1] ?? [])];
    const isMethod = object !== undefined && !meaningOf(nameOf(object)).isPathModule;
    const inputs = isMethod ? [valuesOf(object), ...args] : args;
    if (!givesValue) return inputs.every((each) => each === NOT_KNOWN) ? NOT_KNOWN : madeFrom(inputs);
    const [first = [V.UNKNOWN], second = ['']] = inputs;
    if (DECODES.test(name) || (name === 'Buffer.from' && /^(?:base64|hex)/.test(args[1]?.[0] ?? '')))
      return [V.DECODED];
    if (DOWNLOADS.test(name)) return [V.DOWNLOADED];
    // A list is joined by the text that has the method in Python, and by its argument in JavaScript.
    if (last === 'join' && isMethod && inputs.flat().some((each) => each.includes(V.BREAK)))
      return inputs.flat().flatMap((each) => (each.includes(V.BREAK) ? each.replaceAll(V.BREAK, ' ') : []));
    if (JOINS.test(last)) return V.joined(inputs, '/').map((path) => path.replace(/^.*\/(?=[\uFDD0-\uFDD3])/, ''));
    if (KEEPS.test(last)) return first;
    if (last === 'split') return first.map((line) => line.replace(/\s+/g, V.BREAK));
    if (last === 'dirname' || last === 'parent' || last === 'parents') return V.joined([first, ['/..']]);
    if (/\.parents\.\d$/.test(name)) return V.joined([first, ['/..'.repeat(Number(last))]]);
    if (last === 'with_name') return V.joined([first, ['/../'], second]);
    if (last === 'URL') return inputs.length > 1 ? V.joined([second, ['/../'], first]) : first;
    if (LISTS.test(last)) return first.map((folder) => folder.replace(/\/[^/]*\*.*|$/, `/${V.UNKNOWN}`));
    return madeFrom(inputs);
  }

  const placeOf = ({ start, end }: Expression) => ({
    written: text.slice(start, Math.min(end, start + 200)),
    offset: start,
  });
  const use = (at: Expression, how: Use['how'], paths: string[], isOptional: boolean) =>
    program.uses.push({ how, paths, ...placeOf(at), isOptional });

  function readCall(call: Expression, isGuarded: boolean) {
    const [callee, ...args] = call.parts;
    const name = nameOf(callee);
    const { written, offset } = placeOf(call);
    const noteInline = (inner: Language, values: string[]) => {
      for (const value of values)
        if (noteCode(program, value, written, offset)) program.inline.push({ language: inner, value, offset });
    };
    if (LOADS_FILE.test(name)) {
      for (const path of valuesOf(args[Number(/spec_|Loader/.test(name))])) use(call, 'run', [path], true);
    } else if (LOADS_MODULE.test(name) && !name.endsWith('createRequire')) {
      const values = valuesOf(args[0]);
      for (const path of values) {
        const fromHere = path
          .replace(/^(?=\.\.?(?:\/|$))/, `${V.SELF}/../`)
          // An alias, which a config file resolves.
          .replace(/^(?:[@~]\/|#)/, `${V.UNKNOWN}/`)
          .replace(/\?.*/, '');
        // TypeScript names a module by the ending that it will have.
        const typed = /\.[cm]?jsx?$/.test(path)
          ? [fromHere.replace(/js(?=x?$)/, 'ts'), `${fromHere.slice(0, -3)}.tsx`]
          : [];
        if (language === 'python')
          use(call, 'import', V.ANY_MARK.test(path) ? [path] : pythonPaths(path.replaceAll('.', '/')), true);
        else if (/^https?:/.test(path)) noteCode(program, V.DOWNLOADED, written, offset);
        else if (V.ANY_MARK.test(fromHere))
          use(call, 'import', [...nodePaths(fromHere), ...typed, `${fromHere}.d.ts`], isGuarded || values.length > 1);
        else if (!isGuarded && values.length === 1) program.libraries.push({ value: path, offset });
      }
    } else if (/^sys\.path\.(?:insert|append)$/.test(name)) {
      const values = valuesOf(args.at(-1));
      for (const path of values.filter((each) => each.startsWith(V.SELF) && !V.ANY_UNKNOWN.test(each)))
        use(call, 'import', [path], isGuarded || values.length > 1);
    } else if (name.endsWith('.chdir') && valuesOf(args[0]).some((path) => V.ownPathsIn(path).length > 0)) {
      program.gaps.push(madeAtRunTime('may read a path', written, offset));
    } else if (STARTS_PROCESS.test(name) && args[0]) {
      // The words come as one list, as a program and a list, or one by one. A line alone goes to a shell.
      const isSpread = /exec[lv]|_exec$|spawn[lv]/.test(name);
      const given = args.filter(
        (arg, at) => at === 0 || isSpread || (at === 1 && valuesOf(arg).some((each) => each !== V.UNKNOWN)),
      );
      const lines = V.joined(given.slice(Number(/^os\.(?:exec|spawn)/.test(name))).map(valuesOf), V.BREAK);
      const asLine = (line: string) => (line.includes(V.BREAK) ? V.asCommandLine(line.split(V.BREAK)) : line);
      noteInline('shell', lines.map(asLine));
    } else if (EVALUATES.test(name) && args[0]) noteInline(language, valuesOf(args.at(name === 'Function' ? -1 : 0)));
  }

  const hosts = new Set(program.hosts.map(({ value }) => value));

  function noteHosts(expression: Expression) {
    const { start, end } = expression;
    for (const { value: host } of valuesOf(expression).flatMap(hostsInValue)) {
      if (hosts.size === hosts.add(host).size) continue;
      program.hosts.push({ value: host, offset: start + Math.max(text.slice(start, end).indexOf(host), 0) });
    }
  }

  /** Only the whole of a path counts, and not the folders that it is built from. One in a message is not used. */
  function visit(expression: Expression, isGuarded: boolean, isPart: boolean) {
    const { kind, parts } = expression;
    const called = kind === 'call' ? meaningOf(nameOf(parts[0])) : undefined;
    if (called?.acts) readCall(expression, isGuarded);
    const values = kind === 'call' || kind === 'concat' || kind === 'member' ? valuesOf(expression) : NOT_KNOWN;
    const own =
      values === NOT_KNOWN
        ? undefined
        : values.flatMap((value) => (value.startsWith(`${V.UNKNOWN}/`) ? value : V.ownPathsIn(value)));
    if (own && !isPart) for (const path of own) use(expression, 'read', [path], true);
    // A host may be put together from parts, be written with escapes, or have no URL around it.
    const isText = kind === 'text' && expression.value.includes('.');
    if (kind === 'concat' || isText) noteHosts(expression);
    const holdsParts = Boolean(own?.length) || (isPart && kind === 'member');
    const onlyPrints = called?.prints === true && !INTO_A_FILE.test(text.slice(expression.start, expression.end));
    for (const part of parts)
      if (part.kind !== 'name')
        visit(part, isGuarded || kind === 'guarded', holdsParts || (onlyPrints && part.kind === 'concat'));
  }

  for (const root of roots) visit(root, false, false);
}
