import { ts } from 'ts-morph';
import { descendants, lineOf, parse, type Source } from './parse.js';
import { declarationOf, importOf } from './scope.js';

export interface Binding {
  name: string;
  /** Undefined for what the file defines itself. */
  specifier?: string;
  exported?: string;
  line: number;
}

/** Where the functions, classes and objects come from that a file calls. */
export function bindingsOf(source: Source): Binding[] {
  const bindings = new Map<ts.Node, Binding>();
  for (const node of descendants(parse(source))) {
    const callee = ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : undefined;
    const name = callee && ts.isPropertyAccessExpression(callee) ? callee.expression : callee;
    if (!name || !ts.isIdentifier(name)) continue;
    const declaration = declarationOf(name);
    if (declaration && !ts.isParameter(declaration))
      bindings.set(declaration, { name: name.text, ...importOf(name), line: lineOf(declaration) });
  }
  return [...bindings.values()];
}
