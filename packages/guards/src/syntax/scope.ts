import { ts } from 'ts-morph';
import { resolveImport } from '../tests/imports.js';
import { canonical } from './canonical.js';
import { isFunction, nameOf, parse, propertyOf, unwrap } from './parse.js';

/** What is known about names at one point of a walk through a file. */
export interface Scope {
  /** The values of parameters and loop variables, by declaration. */
  bindings: ReadonlyMap<ts.Node, ts.Node>;
  helper(from: string, specifier: string): ts.SourceFile | undefined;
}

export function scopeWith(helpers: ReadonlyMap<string, string>): Scope {
  const paths = new Set(helpers.keys());
  const files = new Map<string, ts.SourceFile>();
  const resolved = new Map<string, string | undefined>();
  return {
    bindings: new Map(),
    helper(from, specifier) {
      const key = `${from}\0${specifier}`;
      if (!resolved.has(key)) resolved.set(key, resolveImport(from, specifier, paths));
      const path = resolved.get(key);
      if (path && !files.has(path)) files.set(path, parse({ path, text: helpers.get(path) ?? '' }));
      return files.get(path ?? '');
    },
  };
}

export function bind(scope: Scope, declarations: readonly ts.Node[], values: readonly ts.Node[]): Scope {
  const bindings = new Map(scope.bindings);
  for (const [index, declaration] of declarations.entries()) {
    const value = values[index];
    const isRest = ts.isParameter(declaration) && declaration.dotDotDotToken;
    if (value && !isRest && !ts.isSpreadElement(value)) bindings.set(declaration, argumentOf(value, scope));
  }
  return { ...scope, bindings };
}

const declarationsByBlock = new WeakMap<ts.Node, Map<string, ts.Node>>();

export function declarationOf(name: ts.Identifier): ts.Node | undefined {
  for (let block: ts.Node | undefined = name.parent; block; block = block.parent) {
    const declaration = mayDeclare(block) ? declarationsIn(block).get(name.text) : undefined;
    if (declaration) return declaration;
  }
  return undefined;
}

const mayDeclare = (node: ts.Node): boolean =>
  ts.isBlock(node) ||
  ts.isSourceFile(node) ||
  ts.isFunctionLike(node) ||
  ts.isIterationStatement(node, false) ||
  ts.isCatchClause(node);

function declarationsIn(block: ts.Node): Map<string, ts.Node> {
  const known = declarationsByBlock.get(block);
  if (known) return known;
  const found = new Map<string, ts.Node>();
  const add = (node: ts.Node): void => {
    if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) {
      if (ts.isIdentifier(node.name)) found.set(node.name.text, node);
      else node.name.elements.forEach(add);
    } else if (
      ts.isFunctionDeclaration(node) ||
      ts.isImportSpecifier(node) ||
      ts.isNamespaceImport(node) ||
      ts.isImportClause(node)
    ) {
      if (node.name) found.set(node.name.text, node);
      if (ts.isImportClause(node)) node.forEachChild(add);
    } else if (
      ts.isVariableStatement(node) ||
      ts.isVariableDeclarationList(node) ||
      ts.isImportDeclaration(node) ||
      ts.isNamedImports(node)
    ) {
      node.forEachChild(add);
    }
  };
  block.forEachChild(add);
  declarationsByBlock.set(block, found);
  return found;
}

/** The module and the exported name behind an imported or required name. A whole module is `*`. */
export function importOf(name: ts.Identifier): { specifier: string; exported: string } | undefined {
  const declaration = declarationOf(name);
  const statement = ts.findAncestor(
    declaration,
    (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node) || ts.isParameter(node),
  );
  if (!declaration || !statement) return undefined;
  const isMember = ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration);
  const exported = isMember ? (nameOf(declaration.propertyName) ?? name.text) : '*';
  if (ts.isImportDeclaration(statement)) return { specifier: nameOf(statement.moduleSpecifier) ?? '', exported };
  const call = ts.isVariableDeclaration(statement) && statement.initializer ? unwrap(statement.initializer) : undefined;
  if (!call || !ts.isCallExpression(call) || !/^(require|import)$/.test(call.expression.getText())) return undefined;
  return { specifier: nameOf(call.arguments[0]) ?? '', exported };
}

/** Replaces a parameter or a loop variable, or a part of one, with the expression that it was given. */
export function argumentOf(expression: ts.Node, scope: Scope): ts.Node {
  const node = unwrap(expression);
  if (scope.bindings.size === 0) return node;
  const partOf = (whole: ts.Node | undefined, key: string | undefined) => {
    const part =
      whole &&
      key !== undefined &&
      (ts.isArrayLiteralExpression(whole) ? whole.elements[Number(key)] : propertyOf(whole, key));
    return part ? unwrap(part) : undefined;
  };
  const valueOfDeclaration = (declaration: ts.Node | undefined): ts.Node | undefined => {
    if (!declaration || !ts.isBindingElement(declaration)) return declaration && scope.bindings.get(declaration);
    const pattern = declaration.parent;
    const key = ts.isArrayBindingPattern(pattern)
      ? String(pattern.elements.indexOf(declaration))
      : nameOf(declaration.propertyName ?? declaration.name);
    return declaration.dotDotDotToken ? undefined : partOf(valueOfDeclaration(pattern.parent), key);
  };
  if (ts.isIdentifier(node)) return valueOfDeclaration(declarationOf(node)) ?? node;
  if (ts.isPropertyAccessExpression(node)) return partOf(argumentOf(node.expression, scope), node.name.text) ?? node;
  if (ts.isElementAccessExpression(node))
    return partOf(argumentOf(node.expression, scope), nameOf(node.argumentExpression)) ?? node;
  return node;
}

/** Follows parameters, constants and the imports of helpers to the expression or function that a name stands for. */
export function valueOf(expression: ts.Node, scope: Scope, hops = 8): ts.Node {
  const node = argumentOf(expression, scope);
  const next = hops === 0 ? undefined : definitionOf(node, scope);
  return next ? valueOf(next, scope, hops - 1) : node;
}

function definitionOf(node: ts.Node, scope: Scope): ts.Node | undefined {
  const name = ts.isPropertyAccessExpression(node) ? node.expression : node;
  if (!ts.isIdentifier(name)) return undefined;
  const imported = importOf(name);
  let declaration = name === node ? declarationOf(name) : undefined;
  if (imported) {
    const member = ts.isPropertyAccessExpression(node)
      ? imported.exported === '*' && node.name.text
      : imported.exported;
    const helper = scope.helper(name.getSourceFile().fileName, imported.specifier);
    declaration = helper && member ? declarationsIn(helper).get(member === '*' ? name.text : member) : undefined;
  }
  if (!declaration || ts.isFunctionDeclaration(declaration)) return declaration;
  if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return undefined;
  return declaration.parent.flags & ts.NodeFlags.Const || isFunction(declaration.initializer)
    ? declaration.initializer
    : undefined;
}

/** A canonical text in which `depth` levels of short constants are replaced by their values, so that their names do not matter. */
export function describe(expression: ts.Node, scope: Scope, depth: number): string {
  const inner = (node: ts.Node, levels = depth) => describe(node, scope, levels);
  return canonical(argumentOf(expression, scope), (original) => {
    const node = argumentOf(original, scope);
    if (node !== original) return inner(node);
    if (ts.isPropertyAccessExpression(node)) return `${inner(node.expression)}.${node.name.text}`;
    if (ts.isElementAccessExpression(node)) return `${inner(node.expression)}[${inner(node.argumentExpression)}]`;
    if (ts.isCallExpression(node))
      return `${inner(node.expression)}(${node.arguments.map((each) => inner(each)).join()})`;
    if (ts.isShorthandPropertyAssignment(node)) return `"${node.name.text}":${inner(node.name)}`;
    const value = depth > 0 && ts.isIdentifier(node) ? valueOf(node, scope) : node;
    return value !== node && !isFunction(value) && value.getWidth() < 400 ? inner(value, depth - 1) : undefined;
  });
}
