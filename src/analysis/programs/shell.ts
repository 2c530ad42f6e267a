// The one reader of shell code. It follows values through variables, functions and pipes, and runs nothing.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { oncePerText } from '../../base/once.ts';
import { hostsIn, hostsInValue } from './hosts.ts';
import { emptyProgram, noteCode, type Program, placeIn, TOO_COMPLEX, type Use } from './program.ts';
import { type Effect, resolve, resolverFor, type Word } from './resolvers.ts';
import * as V from './values.ts';

/** Functions are read at each call, so a short script can take many steps. */
const STEPS = { atLeast: 20_000, perCharacter: 20 };
const SHELL_OWN =
  /^(?:BASH\w*|ZSH\w*|FUNCNAME|IFS|LINENO|OLDPWD|OPT(?:ARG|IND)|OSTYPE|PIPESTATUS|PP?ID|RANDOM|REPLY|SECONDS|E?UID)$/;
/** These set the variables that they name. */
const DECLARES = /^(?:read|mapfile|readarray|getopts|declare|typeset|local|readonly)$/;
const BRANCHES = ['If', 'Case', 'While', 'For', 'Select'];

const DEEPEST_SUBSTITUTION = 20;

/** The parser reads the inside of a substitution again at each level. */
function isTooDeep(code: string): boolean {
  let depth = 0;
  for (const mark = /[$<>]\(|\)/g; depth <= DEEPEST_SUBSTITUTION && mark.test(code); )
    depth = code[mark.lastIndex - 1] === '(' ? depth + 1 : Math.max(depth - 1, 0);
  return depth > DEEPEST_SUBSTITUTION;
}

/** The code that is being read. `place` gives its offsets in the outermost code. */
interface Scope {
  code: string;
  place(offset: number): number;
  /** What a function was called with. */
  args?: string[];
}

class Shell {
  readonly program = emptyProgram();
  readonly #variables = new Map<string, string[]>();
  readonly #functions = new Map<string, { body: SyntaxNode; scope: Scope; calls: Map<string, string[]> }[]>();
  readonly #hosts = new Set<string>();
  /** A function is read at each call, and most of its commands and words are the same each time. */
  readonly #commands = new Map<Command, Map<string, string[]>>();
  readonly #plainWords = new Map<SyntaxNode, Word[][]>();
  readonly #hostsIn = oncePerText(hostsIn);
  readonly #hostsInValue = oncePerText(hostsInValue);
  readonly #chmods: string[] = [];
  /** Where the last download, and the last decoding, were. */
  readonly #origins = new Map<string, number>();
  #folders = [''];
  /** Inside a branch, a new value joins the old ones. */
  #branches = 0;
  #steps: number;

  constructor(code: string, folder: string) {
    this.#steps = STEPS.atLeast + STEPS.perCharacter * code.length;
    this.#folders = [folder];
    try {
      this.#parse({ code, place: (offset) => offset });
      for (const [name, all] of this.#functions) if (all.some(({ calls }) => calls.size === 0)) this.#call(name);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.program.gaps.push(TOO_COMPLEX);
    }
    const distinct = <Item>(items: Item[]) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
    if (this.#functions.size > 0)
      Object.assign(this.program, { uses: distinct(this.program.uses), ready: distinct(this.program.ready) });
    const ready = new Set(this.program.ready.map(({ value }) => value));
    for (const use of this.program.uses) {
      const [path = ''] = use.paths;
      use.isOptional ||= ready.has(path);
      use.isDirect &&= !this.#chmods.some((each) => each === path || /^-R$/.test(each) || V.ANY_UNKNOWN.test(each));
    }
  }

  #parse(scope: Scope, input?: Word): string[] {
    // Line ends are another rule's concern. These replacements keep every offset.
    const code = scope.code
      .replace(/^\uFEFF/, ' ')
      .replace(/\\\r\n|\r\n?/g, (end) => (end[0] === '\\' ? ' \\\n' : '\n'.padEnd(end.length, '\n')));
    if (isTooDeep(code)) throw new RangeError();
    return this.#run(parse(code), { ...scope, code }, input);
  }

  /** Gives what a command prints. */
  #run(node: SyntaxNode, scope: Scope, input?: Word): string[] {
    if (--this.#steps < 0) throw new RangeError();
    switch (node.type) {
      case 'Command':
        return this.#command(node, scope, input);
      case 'Word':
        this.#words(node, scope);
        return [];
      case 'Redirected':
        return this.#run(node.command, scope, this.#redirect(node.redirects, scope) ?? input);
      case 'Pipeline':
        return node.commands.reduce<string[]>((output, command, at) => {
          const piped = this.#word(node, scope, output.join('\n') || V.UNKNOWN);
          return this.#run(command, scope, at === 0 ? input : piped);
        }, []);
      case 'Function': {
        const all = this.#functions.get(node.name.value) ?? [];
        if (!all.some(({ body }) => body === node.body)) all.push({ body: node.body, scope, calls: new Map() });
        this.#functions.set(node.name.value, all);
        return [];
      }
      case 'For':
      case 'Select': {
        const items = node.wordlist?.flatMap((word) =>
          this.#words(word, scope)
            .flat()
            .map(({ value }) => value),
        );
        this.#variables.set(node.name.value, V.anyOf(items?.length ? items : [V.UNKNOWN]));
        break;
      }
      case 'TestUnary':
        for (const word of this.#words(node.operand, scope).flat()) this.#expect(word);
        return [];
      case 'Script':
        for (const { message, pos } of node.errors?.slice(0, 1) ?? []) {
          const detail = `does not parse as shell: ${message}`;
          this.program.gaps.push({ reason: 'syntax', detail, offset: scope.place(pos) });
        }
    }
    const [folders, output] = [this.#folders, [] as string[]];
    const isBranch = Number(BRANCHES.includes(node.type) || node.type === 'AndOr');
    // Inside escaped backticks, offsets are into a text of its own.
    const source = node.type === 'Script' ? node.source : undefined;
    const inner = source === undefined ? scope : { ...scope, code: source, place: () => scope.place(0) };
    this.#branches += isBranch;
    forEachChild(node, (child) => void output.push(...this.#run(child, inner, input)));
    this.#branches -= isBranch;
    if (node.type === 'Subshell') this.#folders = folders;
    else if (BRANCHES.includes(node.type)) this.#folders = V.anyOf([...this.#folders, ...folders]);
    return V.anyOf(output);
  }

  #word({ pos, end }: SyntaxNode, scope: Scope, value: string): Word {
    return { value, written: scope.code.slice(pos, end), offset: scope.place(pos) };
  }

  /** For each value that a word may have, the words that it is split into. */
  #words(node: SyntaxNode, scope: Scope, isQuoted = false): Word[][] {
    const known = this.#plainWords.get(node);
    if (known) return known;
    const values = this.#valuesOf(node, scope, isQuoted);
    const { written, offset } = this.#word(node, scope, '');
    // A host may be put together from parts, and a part that is not read may have one.
    const hosts = written.includes('/') && !written.includes('$(') ? this.#hostsIn(written).slice() : [];
    for (const value of values) for (const host of this.#hostsInValue(value)) hosts.push(host);
    for (const { value } of hosts) {
      const at = written.toLowerCase().indexOf(value);
      // A variable's host stands where it is set, and not at each use.
      if (this.#hosts.size < this.#hosts.add(value).size || at !== -1)
        this.program.hosts.push({ value, offset: scope.place(node.pos + Math.max(at, 0)) });
    }
    const words = values.map((value) => {
      this.#steps -= value.length >> 5;
      if (!value.includes(V.BREAK)) return [{ value, written, offset }];
      return value
        .split(V.BREAK)
        .filter(Boolean)
        .map((field) => ({ value: field, written, offset }));
    });
    if (node.type === 'Word' && !/[$`<>]/.test(written)) this.#plainWords.set(node, words);
    return words;
  }

  #valuesOf(node: SyntaxNode, scope: Scope, isQuoted: boolean): string[] {
    const split = (values: string[]) => (isQuoted ? values : values.map((value) => value.replace(/\s+/g, V.BREAK)));
    const ofParts = (parts: readonly SyntaxNode[], quoted = isQuoted) =>
      V.joined(parts.map((part) => this.#valuesOf(part, scope, quoted)));
    switch (node.type) {
      case 'Word':
        if (!isQuoted && node.parts?.some((part) => /^\$\{?CLAUDE_PLUGIN_ROOT\}?$/.test(part.text)))
          this.program.unquoted.push({ value: node.text, offset: scope.place(node.pos) });
        return node.parts ? ofParts(node.parts) : [withoutEscapes(node)];
      case 'HereDocBody':
        return node.parts ? ofParts(node.parts, true) : [node.text];
      case 'DoubleQuoted':
      case 'LocaleString':
        return ofParts(node.parts, true);
      case 'ArrayValue':
        return V.joined(
          node.elements.map((element) => this.#valuesOf(element, scope, false)),
          V.BREAK,
        );
      case 'Literal':
        return [isQuoted ? node.value : withoutEscapes(node)];
      case 'SingleQuoted':
        // A client fills these in before a shell sees them.
        return [node.value.replace(/\$\{(\w+)\}/g, (whole, name) => V.setByClient(name) ?? whole)];
      case 'AnsiCQuoted':
        return [node.value];
      case 'SimpleExpansion':
        return split(this.#variable(node.text.slice(1), node, scope));
      case 'ParameterExpansion': {
        const { operation, prefix } = node;
        const values = this.#variable(node.parameter || node.text.slice(2, -1), node, scope);
        if (operation?.type === 'Default') {
          const others = operation.operator.includes('?') ? [] : this.#valuesOf(operation.operand, scope, true);
          // A client sets the plugin's folder, so "." in its place is for runs by hand.
          const isSet = values.includes(V.PLUGIN) && operation.operator.endsWith('-');
          return split(V.anyOf([...values, ...others.filter((other) => !isSet || V.ANY_MARK.test(other))]));
        }
        if (operation?.type === 'Remove' && operation.operator + operation.operand.text === '%/*')
          return values.map((value) => `${value}/..`);
        if (!prefix && (!operation || node.text === '${/}')) return split(values);
        if (operation) this.#run(operation, scope);
        return [V.madeFrom(values)];
      }
      case 'CommandExpansion':
      case 'ProcessSubstitution': {
        const folders = this.#folders;
        const output = node.script ? this.#run(node.script, scope) : [];
        this.#folders = folders;
        return node.type === 'CommandExpansion' && output.length > 0 ? split(output) : [V.madeFrom(output)];
      }
      default:
        this.#run(node, scope);
        return [V.UNKNOWN];
    }
  }

  #variable(name: string, node: SyntaxNode, { args, place }: Scope): string[] {
    if (name === '0' || name === 'BASH_SOURCE') return [V.SELF];
    if (name === 'PWD') return this.#folders.map((folder) => folder || V.PROJECT);
    if (/^[@*\d]/.test(name)) return [(/^\d/.test(name) ? args?.[Number(name) - 1] : args?.join(V.BREAK)) ?? V.UNKNOWN];
    const known = this.#variables.get(name);
    if (!known && /^[A-Z][A-Z0-9_]+$/.test(name) && !SHELL_OWN.test(name))
      this.program.variables.push({ value: name, offset: place(node.pos) });
    return known ?? [V.valueOfVariable(name)];
  }

  #set(name: string, values: string[]) {
    this.#variables.set(name, V.anyOf([...values, ...((this.#branches > 0 && this.#variables.get(name)) || [])]));
  }

  /** Gives what the redirections feed to the command. */
  #redirect(redirects: readonly Redirection[], scope: Scope): Word | undefined {
    let input: Word | undefined;
    for (const redirect of redirects) {
      const target = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
      for (const word of target ? this.#words(target, scope, true).flat() : []) {
        if (redirect.type !== 'Redirect') input = word;
        else if (redirect.operator !== '<') this.#expect(word);
        else {
          this.#read(word);
          input = { ...word, value: V.madeFrom([word.value]) };
        }
      }
    }
    return input;
  }

  #command(node: Command, scope: Scope, piped: Word | undefined): string[] {
    const parts: Word[][][] = [];
    for (const part of [...node.prefix, ...(node.name ? [node.name] : []), ...node.args]) {
      if (part.type === 'Word') parts.push(this.#words(part, scope));
      if (part.type !== 'Assignment') continue;
      const values = this.#words(part.value, scope, true).map((words) => words.map(({ value }) => value).join(V.BREAK));
      const isList = part.value.type === 'ArrayValue';
      const old = part.append || part.index ? [this.#variables.get(part.name) ?? ['']] : [];
      this.#set(part.name, V.joined([...old, values], isList ? V.BREAK : ''));
      // Another program gets it, as in PYTHONPATH or NODE_OPTIONS.
      if (node.name && !DECLARES.test(node.name.value))
        for (const value of values) this.#read(this.#word(part, scope, value));
    }
    const input = this.#redirect(node.redirects, scope) ?? piped;
    if (parts.length === 0) return [];
    const { written, offset } = this.#word(node, scope, '');
    if (!this.#commands.has(node)) this.program.commands.push({ value: written, offset, words: parts.length });
    const outputs = this.#commands.get(node) ?? new Map<string, string[]>();
    this.#commands.set(node, outputs);
    // Each value of each word is tried once. Every combination would be too many.
    const count = parts.reduce((most, { length }) => Math.max(most, length), 0);
    const output: string[] = [];
    for (let at = 0; at < count; at++) {
      const words: Word[] = [];
      for (const values of parts) for (const word of values[at % values.length] ?? []) words.push(word);
      output.push(...this.#start(words, scope, input, count > 1, outputs));
    }
    // What is written there is no message: Claude Code runs it before each command.
    if (node.redirects.some(({ pos, end }) => scope.code.slice(pos, end).includes('CLAUDE_ENV_FILE')))
      for (const value of output) this.#read({ value, written, offset });
    if (input && node.name?.value === 'xargs') this.#read(input);
    return V.anyOf(output);
  }

  #start(
    words: Word[],
    scope: Scope,
    input: Word | undefined,
    isOneOfSeveral: boolean,
    outputs: Map<string, string[]>,
  ): string[] {
    const args = words.map(({ value }) => value);
    const name = args.shift() ?? '';
    if (this.#functions.has(name)) return this.#call(name, args, input);
    if (name === 'pwd') return this.#folders.map((folder) => folder || V.PROJECT);
    if (name === 'cat' && args.length === 0 && input) return [input.value];
    if (name === 'cd' || name === 'pushd') {
      const folder = args.findLast((arg) => !/^-./.test(arg)) ?? '~';
      const moved = this.#folders.map((from) => this.#inFolder(folder, from));
      this.#folders = V.anyOf(isOneOfSeveral ? [...moved, ...this.#folders.filter(Boolean)] : moved);
    } else if (name === 'shift') scope.args = scope.args?.slice(Number(args[0] ?? 1));
    else if (DECLARES.test(name) || (name === 'printf' && args[0] === '-v'))
      for (const arg of args.filter((each) => /^\w+$/.test(each))) this.#set(arg, [V.madeFrom([input?.value ?? ''])]);
    else if (!/^(?:export|set|unset|popd|exit|return|true|false|:)$/.test(name)) {
      const key = JSON.stringify([name, args, input?.value, input?.offset, this.#folders, isOneOfSeveral]);
      const known = outputs.get(key);
      if (known) return known;
      const effects = resolve(words, input);
      const output = this.#apply(effects, words, scope, input, isOneOfSeveral);
      // Code may set variables, and a download must be noted as the latest.
      if (!effects.some(({ kind }) => kind === 'code') && !output.some((each) => /[\uFDD6\uFDD7]/.test(each)))
        outputs.set(key, output);
      return output;
    }
    return [];
  }

  #apply(effects: Effect[], words: Word[], scope: Scope, input: Word | undefined, isOneOfSeveral: boolean): string[] {
    const { program } = this;
    const folders = this.#folders;
    let output = [V.madeFrom([input?.value ?? '', ...words.map(({ value }) => value)])];
    for (const effect of effects) {
      const { value, written, offset } = effect.word;
      const origin = (this.#origins.size > 0 ? this.#origins.get(V.madeFrom([value])[0] ?? '') : undefined) ?? offset;
      if (effect.kind === 'use') {
        const { kind: _, word, paths = [value], ...rest } = effect;
        if (/^[\uFDD6\uFDD7]+$/.test(value) || (/^https?:/.test(value) && !effect.isDirect))
          noteCode(program, value.replace(/^h.*/s, V.DOWNLOADED), written, origin);
        else this.#use({ how: 'run', written, offset, paths, ...rest }, isOneOfSeveral);
      } else if (effect.kind === 'code' && noteCode(program, value, written, origin)) {
        const near = placeIn(written, 0, value);
        const inner = { ...scope, code: value, place: (at: number) => offset + near(at) };
        if (effect.language === 'shell') output = this.#parse(inner, effect.word === input ? undefined : input);
        else program.inline.push({ language: effect.language, value, offset });
      } else if (effect.kind === 'output') {
        output = [value];
        if (value === V.DOWNLOADED || value === V.DECODED) this.#origins.set(value, words[0]?.offset ?? offset);
      } else if (effect.kind === 'folder') this.#folders = folders.map((from) => this.#inFolder(value, from));
      else if (effect.kind === 'host') program.hosts.push({ value, offset });
      else if (effect.kind === 'package') program.packages.push({ value: written, offset });
      else if (effect.kind === 'ready') this.#expect(effect.word);
      else if (effect.kind === 'chmod') this.#chmods.push(value === '-R' ? value : this.#inFolder(value));
    }
    // A program that we do not know may load any file of the folder that it starts in.
    const unknown =
      this.#isInOwnFolder() &&
      effects.find(
        (each) =>
          each.kind === 'use' &&
          each.paths?.[0] === `${V.PLUGIN}/bin/${each.word.value}` &&
          !resolverFor(each.word.value),
      );
    if (unknown) this.#read({ ...unknown.word, value: '.' });
    const taken = new Set(effects.map(({ kind, word }) => kind !== 'output' && kind !== 'package' && word));
    for (const word of words) if (!taken.has(word)) this.#read(word);
    this.#folders = folders;
    return output;
  }

  #call(name: string, args?: string[], input?: Word): string[] {
    const key = JSON.stringify([args, input?.value, this.#folders]);
    return (this.#functions.get(name) ?? []).flatMap(({ body, scope, calls }) => {
      const known = calls.get(key);
      if (known) return known;
      // A function that calls itself finds this.
      calls.set(key, [V.UNKNOWN]);
      this.#branches++;
      const isDeep = this.#branches > 20;
      const output = isDeep && args ? this.#call(name) : this.#run(body, { ...scope, args }, input);
      this.#branches--;
      return calls.set(key, output).get(key) ?? [];
    });
  }

  #inFolder(path: string, folder = this.#folders[0] ?? ''): string {
    return folder && !/^[/~\uFDD0-\uFDD7]/.test(path) ? `${folder}/${path}` : path.replace(/^\.\//, '');
  }

  #isInOwnFolder() {
    return this.#folders.some((folder) => /[\uFDD0-\uFDD2]/.test(folder));
  }

  #expect({ value, offset }: Word) {
    this.program.ready.push({ value: this.#inFolder(value), offset });
  }

  #use(use: Use, isOneOfSeveral = false) {
    const distinct = () => new Map(this.#folders.map((folder) => [this.#inFolder(use.paths[0] ?? '', folder), folder]));
    const all = this.#folders.length > 1 ? [...distinct().values()] : this.#folders;
    for (const folder of all) {
      const paths = use.paths.map((path) => this.#inFolder(path, folder));
      this.program.uses.push({ ...use, paths, isOptional: use.isOptional || isOneOfSeveral || all.length > 1 });
    }
  }

  /** A word with no sign of being the package's is most often the user's file, or no file at all. */
  #read({ value, written, offset }: Word) {
    const own = V.ownPathsIn(value);
    const isInOwnFolder = this.#isInOwnFolder() && /^[\w.]/.test(value);
    const paths = own.length > 0 ? own : isInOwnFolder || /^(?:\.\.?|\uFDD5)\//.test(value) ? [value] : [];
    if (paths.length > 0) this.#use({ how: 'read', paths, written, offset, isOptional: true });
  }
}

/** A command for Windows has backslashes that part folders. */
const withoutEscapes = ({ text, value }: { text: string; value: string }) =>
  /.\\[\w.]{2}|^\\\w+\\/.test(text) ? text : value;

/** Where each statement starts and ends. Undefined for code that does not parse. */
export function statementsOf(code: string): { pos: number; end: number }[] | undefined {
  if (isTooDeep(code)) return undefined;
  const { commands, errors } = parse(code);
  // The text of a here-document follows its statement.
  const endOf = ({ pos, end }: SyntaxNode, next = code.length) => (code.slice(pos, end).includes('<<') ? next : end);
  return errors?.length
    ? undefined
    : commands.map((each, at) => ({ pos: each.pos, end: endOf(each, commands[at + 1]?.pos) }));
}

/** `folder` is where it starts, if that is known. */
export const readShell = (code: string, folder = ''): Program => new Shell(code, folder).program;
