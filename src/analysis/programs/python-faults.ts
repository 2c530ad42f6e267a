// Faults of a Python script that its syntax tree shows.
import type { Node } from 'web-tree-sitter';
import type { Mention } from './program.ts';

const STANDARD_MODULES = 'argparse csv json logging math os re shutil subprocess sys tempfile'.split(' ');

/** Undefined for a statement that follows a colon or a semicolon on its line. */
function indentBefore(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || text[start - 1] === '\n' ? text.slice(start, offset) : undefined;
}

/** What the grammar takes and Python 3 does not: a print statement, an empty block, and uneven indentation. */
function firstLapseIn(text: string, nodes: Node[]): number | undefined {
  for (const node of nodes) {
    const { type } = node;
    if (type === 'print_statement') {
      if (/^print +["'\w]/.test(node.text)) return node.startIndex;
      continue;
    }
    const statements = node.namedChildren.filter(({ isExtra }) => !isExtra);
    if (type === 'block' && statements.length === 0) return node.startIndex;
    let expected = type === 'module' ? '' : undefined;
    for (const { startIndex } of statements) {
      const indent = indentBefore(text, startIndex);
      expected ??= indent;
      if (indent !== undefined && indent !== expected) return startIndex;
    }
  }
  return undefined;
}

export const MAY_LAPSE = ['module', 'block', 'print_statement'];

/** `nodes` are all those of the types in `MAY_LAPSE`. */
export function firstErrorIn(text: string, root: Node, nodes: Node[]): number | undefined {
  if (!root.hasError) return firstLapseIn(text, nodes);
  let node = root;
  for (let next: Node | undefined = root; next; next = node.children.find((child) => child.hasError)) node = next;
  // The parser may wrap sound statements in the error that follows them.
  const first = node.isError ? node.children.find(({ type }) => !/(?:statement|definition|comment)$/.test(type)) : node;
  return (first ?? node).startIndex;
}

/** A name that only ever stands before a dot is never bound, whatever the scopes are. */
export function unimportedIn(text: string, root: Node): Mention[] {
  if (text.includes('import *')) return [];
  return STANDARD_MODULES.flatMap((name) => {
    if (!text.includes(`${name}.`) || text.includes(`import ${name}`)) return [];
    const uses = [...text.matchAll(new RegExp(`(?<![\\w.])${name}\\b`, 'g'))]
      .flatMap(({ index }) => root.descendantForIndex(index, index + 1) ?? [])
      .filter(({ type, parent }) => type === 'identifier' && parent?.parent?.type !== 'import_from_statement');
    const isUnbound = uses.every(({ parent }) => parent?.type === 'attribute');
    return uses[0] && isUnbound && !new RegExp(`import .*\\b${name}\\b|^\\s+${name},`, 'm').test(text)
      ? { value: name, offset: uses[0].startIndex }
      : [];
  });
}
