import { readSource } from '../../file-text.js';
import { ambientStart } from '../ambient-text.js';
import { attempt, type Files } from './files.js';

/** The files that declare things for others without being imported: globals, and additions to a module. */
export interface Ambient {
  /** Those that may declare a name, or a module of that name. */
  declaring: (name: string) => string[];
  /** Considers a file outside the scope too. */
  add: (file: string) => void;
}

const declared =
  /\b(?:interface|type|class|enum|namespace|const|let|var|function)\s+([\w$]+)|\bmodule\s*['"](.+?)['"]/g;

export function findAmbient(files: Files, scope: string[]): Ambient {
  const byName = new Map<string, Set<string>>();
  const add = (file: string): void => {
    const text = attempt(() => readSource(file)) ?? '';
    const start = ambientStart(file, text);
    if (start === undefined) return;
    for (const [, name, module = ''] of text.slice(start).matchAll(declared)) {
      byName.set(name ?? module, (byName.get(name ?? module) ?? new Set<string>()).add(file));
    }
  };
  for (const file of scope) add(files.absolute(file));
  return { add, declaring: (name) => [...(byName.get(name) ?? [])].sort() };
}
