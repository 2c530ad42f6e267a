// JavaScript and TypeScript. Import this only once there is some to read.
import { type AnyNode, type Options, Parser } from 'acorn';
import { type Bindings, bind, type Expression, expressionOf, readExpressions } from './expressions.ts';
import { emptyProgram, type Program, TOO_COMPLEX } from './program.ts';
import { readCode } from './read-text.ts';

const OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
};

const isNode = (value: unknown): value is AnyNode => value instanceof Object && 'type' in value && 'start' in value;

function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) for (const item of value.filter(isNode)) children.push(item);
    else if (isNode(value)) children.push(value);
  }
  return children;
}

/** Plain JavaScript is tried first, since it needs no plugin. The error is that of the parser which got furthest. */
async function parse(text: string): Promise<{ root: AnyNode; comments: [number, number][] } | SyntaxError> {
  let furthest: (SyntaxError & { pos?: number }) | undefined;
  for (const dialect of [undefined, { jsx: false }, { jsx: true }]) {
    const parser = dialect ? Parser.extend((await import('@sveltejs/acorn-typescript')).tsPlugin(dialect)) : Parser;
    const comments: [number, number][] = [];
    const typed = dialect && { sourceType: 'module' as const, locations: true };
    try {
      const onComment = (_block: boolean, _text: string, start: number, end: number) => comments.push([start, end]);
      return { root: parser.parse(text, { ...OPTIONS, ...typed, onComment }), comments };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if (!furthest || ('pos' in error && Number(error.pos) > (furthest.pos ?? 0))) furthest = error;
    }
  }
  return furthest as SyntaxError;
}

function expressionsOf(root: AnyNode): [Expression[], Bindings] {
  const bindings: Bindings = new Map();
  const roots: Expression[] = [];

  function assign(target: AnyNode, value: Expression) {
    if (target.type === 'Identifier') bind(bindings, target.name, value);
    if (target.type === 'VariableDeclaration') for (const { id } of target.declarations) assign(id, value);
    if (target.type === 'AssignmentPattern') assign(target.left, value);
    for (const property of target.type === 'ObjectPattern' ? target.properties : []) {
      if (property.type === 'Property' && property.key.type === 'Identifier')
        assign(property.value, { ...value, kind: 'member', value: property.key.name, parts: [value] });
    }
  }

  function convert(node: AnyNode): Expression {
    const { start, end } = node;
    const make = (kind: Expression['kind'], parts: Expression[], value = '') =>
      expressionOf(kind, parts, value, start, end);
    const of = (kind: Expression['kind'], nodes: (AnyNode | null)[]) => make(kind, nodes.filter(isNode).map(convert));
    const importing = (source: AnyNode) => ({
      ...make('call', [make('name', [], 'import'), convert(source)]),
      start: source.start,
    });
    switch (node.type) {
      case 'Literal':
        return make('text', [], String(node.value));
      case 'TemplateElement':
        return make('text', [], node.value.cooked ?? node.value.raw);
      case 'Identifier':
        return make('name', [], node.name);
      case 'MetaProperty':
        return make('name', [], 'import.meta');
      case 'TemplateLiteral':
        return of(
          'concat',
          childrenOf(node).sort((a, b) => a.start - b.start),
        );
      case 'BinaryExpression':
        return of(node.operator === '+' ? 'concat' : 'other', [node.left, node.right]);
      case 'LogicalExpression':
        return of('either', [node.left, node.right]);
      case 'ConditionalExpression':
        roots.push(convert(node.test));
        return of('either', [node.consequent, node.alternate]);
      case 'ArrayExpression':
        return of('list', node.elements);
      case 'MemberExpression': {
        const [object, property] = [convert(node.object), convert(node.property)];
        return make('member', [object, property], node.computed && property.kind !== 'text' ? '?' : property.value);
      }
      case 'CallExpression':
      case 'NewExpression':
        return of('call', [node.callee, ...node.arguments]);
      case 'TaggedTemplateExpression':
        return of('call', [node.tag, node.quasi]);
      case 'ImportExpression':
        return importing(node.source);
      case 'ImportDeclaration':
      case 'ExportAllDeclaration':
      case 'ExportNamedDeclaration': {
        if (!node.source) break;
        const module = importing(node.source);
        for (const specifier of node.type === 'ImportDeclaration' ? node.specifiers : []) {
          const name = specifier.type === 'ImportSpecifier' && convert(specifier.imported).value;
          assign(specifier.local, name ? make('member', [module], name) : module);
        }
        return 'importKind' in node && node.importKind === 'type' ? make('guarded', [module]) : module;
      }
      case 'VariableDeclarator':
      case 'AssignmentExpression':
      case 'AssignmentPattern':
      case 'ForOfStatement': {
        const [target, value] = node.type === 'VariableDeclarator' ? [node.id, node.init] : [node.left, node.right];
        const parts = childrenOf(node).map((child) => ({ child, converted: convert(child) }));
        const assigned = parts.find(({ child }) => child === value)?.converted;
        const isItem = node.type === 'ForOfStatement' && assigned?.kind === 'list';
        if (assigned) assign(target, isItem ? { ...assigned, kind: 'either' } : assigned);
        return make(
          'other',
          parts.map(({ converted }) => converted),
        );
      }
      case 'TryStatement':
        return of('guarded', childrenOf(node));
    }
    const isWrapper = /^(?:Await|Chain|TS(?:As|NonNull|Satisfies))Expression$|^SpreadElement$/.test(node.type);
    return isWrapper ? convert(childrenOf(node)[0] as AnyNode) : of('other', childrenOf(node));
  }

  roots.push(convert(root));
  return [roots, bindings];
}

/** A string may speak of a variable, and reads none. Code in it is read when something runs it. */
function isInText(node: AnyNode, offset: number): boolean {
  const inner = childrenOf(node).find(({ start, end }) => start <= offset && offset < end);
  return inner ? isInText(inner, offset) : node.type === 'Literal' || node.type === 'TemplateElement';
}

export async function readJavaScript(text: string): Promise<Program> {
  const program = emptyProgram();
  try {
    const parsed = await parse(text.replace(/^\uFEFF#!/, '// '));
    if (parsed instanceof SyntaxError) {
      const detail = `does not parse as JavaScript or TypeScript: ${parsed.message.replace(/ \(\d+:\d+\)$/, '')}`;
      program.gaps.push({ reason: 'syntax', detail, offset: 'pos' in parsed ? Number(parsed.pos) : 0 });
    } else {
      readCode(program, text, 'javascript', parsed.comments);
      program.variables = program.variables.filter(({ offset }) => !isInText(parsed.root, offset));
      readExpressions(...expressionsOf(parsed.root), { text, language: 'javascript', program });
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    program.gaps.push(TOO_COMPLEX);
  }
  return program;
}
