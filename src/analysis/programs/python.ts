// Python. Either thread can run this.
import type { Node } from 'web-tree-sitter';
import { type Bindings, bind, type Expression, expressionOf, readExpressions } from './expressions.ts';
import { ANY_DOMAIN } from './hosts.ts';
import { emptyProgram, type Program, TOO_COMPLEX } from './program.ts';
import { firstErrorIn, MAY_LAPSE, unimportedIn } from './python-faults.ts';
import { withPythonTree } from './python-parser.ts';
import { readCode } from './read-text.ts';
import { pythonPaths } from './resolvers.ts';
import { SELF } from './values.ts';

const MAX_DEPTH = 30;
const COMPILED = ['', '.pyi', '.pyx', '.so', '.pyd'];
/** Going through all expressions costs as much as parsing. Without one of these, they start, load and join nothing. */
const WORTH_READING =
  /__file__|argv\[0\]|PLUGIN_ROOT|SKILL_DIR|subprocess|system\b|popen|spawn|exec|eval\b|import(?:lib|_)|runpy|CDLL|tools\s*\.|:\/\/(?:["']|[\w.-]*\{)|\\[xu0-7]/;

/** Under `try`, or under a test of the disk, the script is ready for it to be missing. */
function isGuarded(node: Node): boolean {
  for (let above = node.parent, depth = 0; above && depth < MAX_DEPTH; above = above.parent, depth++) {
    const condition = above.type === 'if_statement' ? above.childForFieldName('condition')?.text : '';
    if (above.type === 'try_statement' || /exists|is_?dir|is_?file|TYPE_CHECKING|__package__/.test(condition ?? ''))
      return true;
  }
  return false;
}

/** A module is looked for beside the script and on the search path, where a library may be too. */
function readImport(node: Node, program: Program, bindings: Bindings) {
  const from = node.childForFieldName('module_name')?.text.replace(/\s/g, '');
  const [, dots = '', module = ''] = /^(\.*)(.*)/.exec(from ?? '') ?? [];
  const place = { start: node.startIndex, end: node.endIndex };
  const use = (dotted: string, isNeeded: boolean) => {
    const steps = dotted.split('.').filter(Boolean);
    for (const at of steps.keys()) {
      const path = (dots && `${SELF}${'/..'.repeat(dots.length)}/`) + steps.slice(0, at + 1).join('/');
      const isOptional = !isNeeded || at < steps.length - 1 || isGuarded(node);
      const paths = [...pythonPaths(path), ...COMPILED.map((ending) => path + ending)];
      program.uses.push({ how: 'import', paths, written: dotted, offset: place.start, language: 'python', isOptional });
    }
  };
  use(module, true);
  for (const each of node.childrenForFieldName('name')) {
    const [name = '', alias] = each.text.split(/\s+as\s+/);
    // What follows `from … import` may be a module or any other name.
    use(from ? `${module}.${name}` : name, !from);
    const value = from ? `${from}.${name}` : name;
    if (value !== (alias ?? name)) bind(bindings, alias ?? name, { kind: 'name', value, parts: [], ...place });
  }
  // Any name may then be that module's.
  if (node.lastChild?.type !== 'wildcard_import') return;
  for (const name of ['system', 'popen', 'run', 'call', 'Popen', 'check_call', 'check_output'])
    bind(bindings, name, { kind: 'name', value: `${from}.${name}`, parts: [], ...place });
}

const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([nt])|([\\"'\n]))/gi;
const withoutEscapes = (text: string) =>
  !text.includes('\\')
    ? text
    : text.replace(ESCAPE, (_, byte, unit, letter, plain) =>
        letter
          ? { n: '\n', t: '\t' }[letter as 'n' | 't']
          : (plain ?? String.fromCharCode(Number.parseInt(byte ?? unit, 16))),
      );

const NO_VALUE = new Set(['comment', 'string_start', 'string_end', 'type', 'type_conversion', 'format_specifier']);
/** With no prefix and no escape, it is what stands between its quotes. */
const PLAIN_STRING = /^(?:"[^"\\\n]*"|'[^'\\\n]*')$/;
const LEAVES = new Set(['true', 'false', 'none', 'float']);

/** Each question to a node is a call into WebAssembly, so its `type` is asked for once. */
function convert(node: Node, type: string, text: string, bindings: Bindings): Expression {
  const { startIndex: start, endIndex: end } = node;
  if (type === 'identifier') return expressionOf('name', [], text.slice(start, end), start, end);
  if (type === 'integer' || type === 'string_content')
    return expressionOf('text', [], withoutEscapes(text.slice(start, end)), start, end);
  const make = (kind: Expression['kind'], parts: Expression[], value = '') =>
    expressionOf(kind, parts, value, start, end);
  if (LEAVES.has(type)) return make('other', []);
  if (type === 'string' && PLAIN_STRING.test(text.slice(start, end)))
    return make('text', [], text.slice(start + 1, end - 1));
  const parts: Expression[] = [];
  for (const child of node.namedChildren) {
    const inner = child.type;
    if (!NO_VALUE.has(inner)) parts.push(convert(child, inner, text, bindings));
  }
  const first = parts[0] ?? make('text', []);
  const second = parts[1] ?? first;
  switch (type) {
    case 'string':
    case 'concatenated_string':
      return parts.length > 1 ? make('concat', parts) : { ...first, start, end };
    case 'attribute':
    case 'subscript':
      return make('member', parts, type === 'attribute' || second.kind === 'text' ? second.value : '?');
    case 'call':
      return text.startsWith('sys.path', start) && isGuarded(node)
        ? make('guarded', [make('call', [first, ...second.parts])])
        : make('call', [first, ...second.parts]);
    case 'binary_operator': {
      const operator = text.slice(first.end, second.start).replace(/[\s()\\]/g, '');
      if (operator === '/') return make('call', [make('name', [], 'joinpath'), ...parts]);
      const isList = parts.some(({ kind }) => kind === 'list');
      return make(operator !== '+' ? 'other' : isList ? 'list' : 'concat', parts);
    }
    case 'boolean_operator':
      return make('either', parts);
    case 'conditional_expression':
      return make('either', [first, parts.at(-1) ?? first, make('other', [second])]);
    case 'list':
    case 'tuple':
      return make('list', parts);
    case 'keyword_argument':
      return /^(?:args|command|cmd|default|name)$/.test(first.value) ? second : make('other', [second]);
    case 'parenthesized_expression':
    case 'interpolation':
    case 'await':
    case 'list_splat':
      return first;
    case 'assignment':
    case 'default_parameter':
    case 'typed_default_parameter':
    case 'for_statement':
      if (first.kind === 'name' && second !== first)
        bind(
          bindings,
          first.value,
          type === 'for_statement' && second.kind === 'list' ? { ...second, kind: 'either' } : second,
        );
  }
  return make('other', parts);
}

function* toolCallsIn({ kind, parts }: Expression): Iterable<Expression> {
  const [callee, name] = parts;
  const isExecute = kind === 'call' && callee?.value === 'execute' && callee.parts[0]?.value === 'tools';
  if (isExecute && name?.kind === 'text') yield name;
  for (const part of parts) yield* toolCallsIn(part);
}

function readTree(text: string, root: Node): Program {
  const program = emptyProgram();
  const bindings: Bindings = new Map();
  const comments: [number, number][] = [];
  // uv and pipx install what this block of comments names.
  const { 0: { length } = '', index = 0 } = /^# \/\/\/ script\r?\n(?:#.*\r?\n){0,200}?# \/\/\/$/m.exec(text) ?? {};
  const blocks: Node[] = [];
  // One walk of the tree serves all.
  for (const node of root.descendantsOfType(['comment', 'import_statement', 'import_from_statement', ...MAY_LAPSE])) {
    const { type } = node;
    if (MAY_LAPSE.includes(type)) blocks.push(node);
    else if (type !== 'comment') readImport(node, program, bindings);
    else if (node.startIndex < index || node.startIndex >= index + length)
      comments.push([node.startIndex, node.endIndex]);
  }
  const code = readCode(program, text, 'python', comments);
  if (WORTH_READING.test(code) || ANY_DOMAIN.test(code)) {
    const module = convert(root, root.type, text, bindings);
    readExpressions([module], bindings, { text, language: 'python', program });
    for (const { value, start } of text.includes('execute') ? toolCallsIn(module) : [])
      program.toolCalls.push({ value, offset: start });
  }
  const offset = firstErrorIn(text, root, blocks);
  if (offset !== undefined) program.gaps.push({ reason: 'syntax', detail: 'does not parse as Python', offset });
  if (!root.hasError) program.unimported = unimportedIn(text, root);
  return program;
}

export function readPython(source: string): Program {
  // Python ends a line at a lone CR too, and the grammar does not.
  const text = source.replace(/\r(?!\n)/g, '\n');
  try {
    const program = withPythonTree(text, (root) => readTree(text, root));
    if (program) return program;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return { ...emptyProgram(), gaps: [TOO_COMPLEX] };
}
