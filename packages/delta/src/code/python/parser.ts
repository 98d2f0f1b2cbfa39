import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';

/** Parses a text and hands its tree to `read`, whose result must hold no node: the tree is freed afterwards. */
export type Parse = <T>(text: string, read: (root: Node) => T) => T;

const grammar = 'tree-sitter-python.wasm';
let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  return (loading ??= load());
}

async function load(): Promise<Parse> {
  // The build copies the grammar beside this file, because its package has an install script that users should be spared.
  const copy = new URL(grammar, import.meta.url);
  const file = existsSync(copy) ? copy : createRequire(import.meta.url).resolve(`tree-sitter-python/${grammar}`);
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(readFileSync(file)));
  return (text, read) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error('The Python parser has no language.');
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
