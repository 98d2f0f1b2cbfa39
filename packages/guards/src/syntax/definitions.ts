import { ts } from 'ts-morph';
import type { AlteredDefinition } from '../change.js';
import { canonical } from './canonical.js';
import { descendants, lineOf, nameOf, parse, type Source } from './parse.js';
import { importOf } from './scope.js';

/** The top-level definitions that are still there and no longer do all that they did. Types and additions do not count. */
export function alteredDefinitions(before: Source, after: Source): AlteredDefinition[] {
  const [old, now] = [definitionsIn(parse(before)), definitionsIn(parse(after))];
  const deciding = new Set([...old].flatMap(([name, node]) => (decides(node) ? name : [])));
  for (const name of deciding)
    for (const used of namesIn(old.get(name))) if (old.has(used.text)) deciding.add(used.text);
  const usesImports = (node: ts.Node): boolean => namesIn(node).some((name) => importOf(name));
  return [...old].flatMap(([name, node]) => {
    const current = now.get(name);
    if (!current || isKept(node, current)) return [];
    const isCutOff = usesImports(node) && !usesImports(current);
    return [{ name, line: lineOf(current), decides: deciding.has(name) || isCutOff }];
  });
}

const namesIn = (node: ts.Node | undefined): ts.Identifier[] =>
  (node ? descendants(node) : [])
    .filter(ts.isIdentifier)
    .filter((name) => !ts.isTypeReferenceNode(name.parent) && (name.parent as ts.NamedDeclaration).name !== name);

/** Whether a definition has a say in a test's verdict: it asserts, answers yes or no, only throws, or lists cases. */
function decides(definition: ts.Node): boolean {
  const node = withoutTypes(definition);
  if (ts.isArrayLiteralExpression(node)) return true;
  if (
    namesIn(node).some(
      (name) => /^(expect|assert)/.test(name.text) || /assert|chai/.test(importOf(name)?.specifier ?? ''),
    )
  )
    return true;
  if (!isFunctionWithBody(node) || node.parameters.length === 0) return false;
  const inner = descendants(node.body);
  const results = ts.isBlock(node.body)
    ? inner.filter(ts.isReturnStatement).flatMap(({ expression }) => expression ?? [])
    : [node.body];
  return results.length === 0 ? inner.some(ts.isThrowStatement) : results.some(isYesOrNo);
}

function isYesOrNo(result: ts.Node): boolean {
  const node = withoutTypes(result);
  if (ts.isBinaryExpression(node)) return /^([!=]==?|[<>]=?|&&|instanceof)$/.test(node.operatorToken.getText());
  const last = (ts.isCallExpression(node) ? node.expression : node).getLastToken() ?? node;
  return /^(true|false|every|some|includes|test|\w*[eE]quals?)$/.test(last.getText());
}

function definitionsIn(file: ts.SourceFile): Map<string, ts.Node> {
  const entries = file.statements.flatMap((statement): [string, ts.Node][] => {
    if (ts.isVariableStatement(statement)) {
      return statement.declarationList.declarations.flatMap(({ name, initializer }): [string, ts.Node][] =>
        initializer && !/^(await import|require)\(/.test(initializer.getText()) ? [[name.getText(), initializer]] : [],
      );
    }
    if (ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement))
      return [[statement.name?.text ?? 'default', statement]];
    if (ts.isExportAssignment(statement)) return [['default', statement.expression]];
    const expression = ts.isExpressionStatement(statement) ? statement.expression : statement;
    if (ts.isBinaryExpression(expression)) return [[expression.left.getText(), expression.right]];
    // Such as `expect.extend(…)`, or `Cypress.Commands.add('login', …)`.
    if (!ts.isCallExpression(expression)) return [];
    return [[`${expression.expression.getText()} ${nameOf(expression.arguments[0]) ?? ''}`.trim(), expression]];
  });
  return new Map(entries);
}

function isKept(before: ts.Node, after: ts.Node): boolean {
  const [old, now] = [withoutTypes(before), withoutTypes(after)];
  if (old.getText() === now.getText()) return true;
  if (isFunctionWithBody(old) && isFunctionWithBody(now))
    return isContained(old.parameters, now.parameters, () => true) && isBodyKept(old.body, now.body);
  if (old.kind !== now.kind) return canonical(old) === canonical(now);
  const [oldParts, parts] = [partsOf(old), partsOf(now)];
  if (ts.isBlock(now)) return isContained(oldParts, parts, leavesFlowAlone);
  if (ts.isObjectLiteralExpression(now) || ts.isObjectBindingPattern(now) || ts.isClassLike(now))
    return isContained(oldParts, parts, (added) => !ts.isSpreadAssignment(added));
  // A table may gain rows.
  if (ts.isArrayLiteralExpression(now) && !ts.findAncestor(now, ts.isFunctionLike))
    return isContained(oldParts, parts, () => true);
  if (ts.isPrefixUnaryExpression(old) || parts.length === 0) return canonical(old) === canonical(now);
  return isContained(oldParts, parts, () => false);
}

/** Whether the old nodes are all kept, in their order, among new ones of an allowed kind. */
function isContained(
  old: readonly ts.Node[],
  now: readonly ts.Node[],
  mayBeAdded: (node: ts.Node) => boolean,
): boolean {
  let kept = 0;
  for (const node of now) {
    const next = old[kept];
    if (next && isKept(next, node)) kept++;
    else if (!mayBeAdded(node)) return false;
  }
  return kept === old.length;
}

const leavesFlowAlone = (statement: ts.Node): boolean =>
  !descendants(statement).some(
    (node) =>
      ((ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node)) &&
        (ts.findAncestor(node, ts.isFunctionLike)?.pos ?? -1) < statement.pos) ||
      (ts.isBinaryExpression(node) && node.operatorToken.getText() === '=' && ts.isIdentifier(node.left)),
  );

const isFunctionWithBody = (node: ts.Node): node is ts.SignatureDeclaration & { body: ts.Node } =>
  ts.isFunctionLike(node) && 'body' in node && node.body !== undefined;

/** `=> x` is `{ return x; }`. */
function isBodyKept(old: ts.Node, now: ts.Node): boolean {
  if (ts.isBlock(old) === ts.isBlock(now)) return isKept(old, now);
  const resultOf = (body: ts.Node): ts.Node => {
    const [first] = ts.isBlock(body) ? body.statements : [];
    return (first && ts.isReturnStatement(first) && first.expression) || body;
  };
  return isKept(resultOf(old), resultOf(now));
}

function withoutTypes(node: ts.Node): ts.Node {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node);
  return isWrapper ? withoutTypes(node.expression) : node;
}

function partsOf(node: ts.Node): ts.Node[] {
  const parts: ts.Node[] = [];
  node.forEachChild((child) => {
    const isForCompiler =
      ts.isPartOfTypeNode(child) ||
      ts.isTypeParameterDeclaration(child) ||
      ts.isTypeAliasDeclaration(child) ||
      ts.isModifier(child) ||
      ts.isQuestionToken(child);
    if (!isForCompiler) parts.push(child);
  });
  return parts;
}
