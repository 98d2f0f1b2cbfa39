import { ts } from 'ts-morph';
import { canonical, directivesIn } from './canonical.js';
import { descendants, isFunction, parse, type Source } from './parse.js';

const caseOrGroup = /^(it|test|describe|suite|test\.describe)(\.(each|for))?$/;
const group = /^(describe|suite|test\.describe)\b/;
const hook = /^(test\.)?(before|after)(Each|All)?$/;
// Mocha and Cypress run a group's own cases before the groups in it.
const otherOrder = /\b(concurren(t|cy)|mocha|chai|cy\.\w+)\b|\)\.to\./;
// Runners move these to the top of the file, from wherever they stand.
const hoisted = /\b(vi|jest)\s*\.\s*(mock|unmock|hoisted|\w+Automock)\b/g;

/**
 * The modules that a test file has begun to import, if it has gained nothing but imports, plain values, and cases that
 * run after all of the old ones. Those then run as they did. Undefined for any other change.
 */
export function importsOfGrowth(before: Source, after: Source): string[] | undefined {
  const asLoaded = ({ text }: Source): string => JSON.stringify([directivesIn(text), text.match(hoisted)]);
  if (asLoaded(before) !== asLoaded(after) || otherOrder.test(after.text)) return undefined;
  const [old, now] = [parse(before), parse(after)];
  // A new name must not take the place of one that the old cases use.
  const taken = new Set(descendants(old).flatMap((node) => (ts.isIdentifier(node) ? node.text : [])));
  const [had, has] = [bindingsOf(old), bindingsOf(now)];
  const added = [...has].filter(([binding]) => !had.has(binding)).map(([, one]) => one);
  const isSound =
    [...had.keys()].every((binding) => has.has(binding)) &&
    added.every((name) => name !== undefined && !taken.has(name)) &&
    isExtended(old, now, taken);
  const loaded = loadedBy(old);
  return isSound ? loadedBy(now).filter((module) => !loaded.includes(module)) : undefined;
}

/** An import of types loads nothing. */
function loadedBy(file: ts.SourceFile): string[] {
  return file.statements.filter(ts.isImportDeclaration).flatMap(({ importClause, moduleSpecifier }) => {
    const named = importClause?.name ? undefined : importClause?.namedBindings;
    const isOfTypes =
      importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword ||
      (named && ts.isNamedImports(named) && named.elements.every(({ isTypeOnly }) => isTypeOnly));
    return isOfTypes ? [] : (moduleSpecifier as ts.StringLiteral).text;
  });
}

/** What a module does when it is loaded, besides declaring things. */
export function effectsOf(source: Source): string[] {
  const declares = (node: ts.Statement): boolean =>
    ts.isImportDeclaration(node) ? node.importClause !== undefined : ts.isExportDeclaration(node) || !!namesOf(node);
  return parse(source).statements.flatMap((node) => (declares(node) ? [] : canonical(node)));
}

/** Each import's name, by a text that tells it from all others. One that is there for its effect has no name. */
function bindingsOf(file: ts.SourceFile): Map<string, string | undefined> {
  const entries = file.statements
    .filter(ts.isImportDeclaration)
    .flatMap(({ importClause, moduleSpecifier }): [string, string | undefined][] => {
      const module = (moduleSpecifier as ts.StringLiteral).text;
      const { name, namedBindings: named } = importClause ?? {};
      const all = [
        ...(name ? [{ name, from: 'default' }] : []),
        ...(named && ts.isNamespaceImport(named) ? [{ name: named.name, from: '*' }] : []),
        ...(named && ts.isNamedImports(named) ? named.elements : []).map((one) => ({
          name: one.name,
          from: (one.propertyName ?? one.name).text,
        })),
      ];
      if (all.length === 0) return [[module, undefined]];
      return all.map((one) => [`${module} ${one.from} ${one.name.text}`, one.name.text]);
    });
  return new Map(entries);
}

function isExtended(old: ts.BlockLike, now: ts.BlockLike, taken: Set<string>): boolean {
  const isCode = (node: ts.Node): boolean => !ts.isImportDeclaration(node) && !ts.isEmptyStatement(node);
  const before = old.statements.filter(isCode);
  const after = now.statements.filter((node) => isCode(node) && !namesOf(node)?.every((name) => !taken.has(name)));
  const isKept = (node: ts.Statement, index: number): boolean => {
    const twin = after[index];
    if (!twin || canonical(node) === canonical(twin)) return twin !== undefined;
    const [body, grown] = [bodyOfGroup(node), bodyOfGroup(twin)];
    if (index < before.length - 1 || !body || !grown) return false;
    const frameOf = (statement: ts.Node): string =>
      canonical(statement, (inner) => (inner === body || inner === grown ? '' : undefined));
    return frameOf(node) === frameOf(twin) && isExtended(body, grown, taken);
  };
  return before.every(isKept) && after.slice(before.length).every((node) => isPlainCase(node));
}

/** Whether a statement adds cases, and runs nothing while the file loads. */
function isPlainCase(node: ts.Statement): boolean {
  const call = callOf(node);
  if (!call || !caseOrGroup.test(call.name) || !call.table.every(isInert)) return false;
  if (!call.args.every((arg) => ts.isLiteralExpression(arg) || isFunction(arg))) return false;
  const isHook = (inner: ts.Statement): boolean =>
    hook.test(callOf(inner)?.name ?? '') && callOf(inner)?.args.every(isInert) === true;
  const mayStandInside = (inner: ts.Statement): boolean => isPlainCase(inner) || isHook(inner) || !!namesOf(inner);
  return !group.test(call.name) || bodyOfGroup(node)?.statements.every(mayStandInside) === true;
}

/** `name(...args)`, or `name(...table)(...args)`. */
function callOf(node: ts.Statement): { name: string; table: readonly ts.Node[]; args: readonly ts.Node[] } | undefined {
  if (!ts.isExpressionStatement(node) || !ts.isCallExpression(node.expression)) return undefined;
  const { expression: callee, arguments: args } = node.expression;
  const inner = ts.isCallExpression(callee) ? callee : undefined;
  return { name: (inner?.expression ?? callee).getText(), table: inner?.arguments ?? [], args };
}

function bodyOfGroup(node: ts.Statement): ts.Block | undefined {
  const call = callOf(node);
  const [callback, another] = call && group.test(call.name) ? call.args.filter(isFunction) : [];
  return !another && callback?.body && ts.isBlock(callback.body) ? callback.body : undefined;
}

/** What a statement declares, if it runs nothing. */
function namesOf(node: ts.Statement): string[] | undefined {
  if (ts.isFunctionDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))
    return [node.name?.text ?? 'default'];
  if (ts.isClassDeclaration(node) || ts.isEnumDeclaration(node))
    return isInert(node) ? [node.name?.text ?? 'default'] : undefined;
  if (!ts.isVariableStatement(node) || !isInert(node)) return undefined;
  const names = node.declarationList.declarations.map(({ name }) => name);
  return names.every(ts.isIdentifier) ? names.map(({ text }) => text) : undefined;
}

function isInert(node: ts.Node): boolean {
  if (ts.isFunctionLike(node)) return true;
  const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  const acts =
    ts.isCallLikeExpression(node) ||
    ts.isDeleteExpression(node) ||
    ts.isPostfixUnaryExpression(node) ||
    (ts.isPrefixUnaryExpression(node) && [PlusPlusToken, MinusMinusToken].includes(node.operator)) ||
    (node.kind >= FirstAssignment && node.kind <= LastAssignment);
  return !acts && !node.forEachChild((child) => !isInert(child));
}
