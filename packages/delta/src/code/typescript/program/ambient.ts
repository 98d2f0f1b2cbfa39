import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { fileText } from '../../file-text.js';
import { attempt, type Files } from './files.js';

/** The files that declare things for others without being imported: globals, and additions to a module. */
export interface Ambient {
  /** Those that may declare a name, or a module of that name. */
  declaring: (name: string) => string[];
  /** Considers a file outside the scope too. */
  add: (file: string) => void;
}

const block = /\bdeclare\s+(?:module\s*['"]|global\b)/;
const moduleSyntax = /^(?:import|export)\b/m;
const declared =
  /\b(?:interface|type|class|enum|namespace|const|let|var|function)\s+([\w$]+)|\bmodule\s*['"](.+?)['"]/g;

export function findAmbient(files: Files, scope: string[]): Ambient {
  const byName = new Map<string, Set<string>>();
  const add = (file: string): void => {
    const text = attempt(() => fileText(readFileSync(file))) ?? '';
    const isScript =
      file.endsWith('.ts') && !(file.endsWith('.d.ts') ? moduleSyntax : /\b(?:import|export)\b/).test(text);
    const start = isScript ? 0 : text.search(block);
    if (start === -1) return;
    for (const [, name, module = ''] of text.slice(start).matchAll(declared)) {
      byName.set(name ?? module, (byName.get(name ?? module) ?? new Set<string>()).add(file));
    }
  };
  const buffer = Buffer.allocUnsafe(1 << 18);
  for (const file of scope) {
    const path = `${files.root}/${file}`;
    if (file.endsWith('.d.ts') || attempt(() => mayDeclare(path, buffer))) add(files.absolute(file));
  }
  return { add, declaring: (name) => [...(byName.get(name) ?? [])].sort() };
}

const [declare, exported] = [Buffer.from('declare '), Buffer.from('export ')];

/** This touches every file in scope, so it does not decode. One without `export` may be a script, or UTF-16. */
function mayDeclare(file: string, buffer: Buffer): boolean {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    return bytes.length === buffer.length || bytes.includes(declare) || !bytes.includes(exported);
  } finally {
    closeSync(descriptor);
  }
}
