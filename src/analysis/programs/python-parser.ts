// 700 KB of WebAssembly. Import this only once there is Python to read.
/// <reference path="./wasm.d.ts" />
import grammar from 'tree-sitter-python/tree-sitter-python.wasm';
import { Language, type Node, Parser } from 'web-tree-sitter';
import runtime from 'web-tree-sitter/web-tree-sitter.wasm';

/** The parser reports every 100 steps. Sound code takes under one step a character, and recovery can take far more. */
const CHARACTERS_PER_REPORT = 20;
/** Each time that the parser steps back, it copies a chunk of the text again. */
const CHUNK = 256;

await Parser.init({ wasmBinary: new Uint8Array(Buffer.from(runtime, 'base64')).buffer });
const parser = new Parser().setLanguage(await Language.load(Buffer.from(grammar, 'base64')));

/** Undefined if the text takes too many steps. The tree lives in the parser's memory, and only while `read` runs. */
export function withPythonTree<T>(text: string, read: (root: Node) => T): T | undefined {
  let reportsLeft = 100 + text.length / CHARACTERS_PER_REPORT;
  // Half a surrogate pair would be a syntax error.
  const chunkAt = (at: number) => text.slice(at, at + CHUNK + Number((text.codePointAt(at + CHUNK - 1) ?? 0) > 0xffff));
  const tree = parser.parse(chunkAt, null, { progressCallback: () => --reportsLeft < 0 });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
