import { ts } from 'ts-morph';
import { chainOf } from './chain.js';
import { claimOf, conditionClaim } from './claims.js';
import { rowsOf, truthOf } from './constants.js';
import { declarationIn, skipBy, type Declaration } from './declarations.js';
import { doubtAfter, passesFailureOn, reportsFailure, worst } from './flow.js';
import type { Doubt } from './model.js';
import { isFunction, lineOf, unwrap, type FunctionNode } from './parse.js';
import { addCase, doubtOf, record, recordImplicit, recordRisk, recordTypeError, type Place } from './place.js';
import { bind, valueOf } from './scope.js';

// Writing out tables and helpers multiplies, so both are bounded.
const mostRepeats = 1000;
const freeDepth = 3;
const mostDeepCalls = 500;

/** Follows the text as a run would, and records the tests and assertions that it meets. */
export function walk(node: ts.Node, place: Place): void {
  recordRisk(node, place);
  if (ts.isBlock(node) || ts.isSourceFile(node)) walkStatements(node.statements, place);
  else if (ts.isIfStatement(node)) walkIf(node, place);
  else if (ts.isTryStatement(node)) walkTry(node, place);
  else if (ts.isForOfStatement(node)) walkForOf(node, place);
  else if (ts.isIterationStatement(node, false)) walkLoop(node, place);
  else if (ts.isConditionalExpression(node)) walkBranches(node.condition, node.whenTrue, node.whenFalse, place);
  else if (ts.isBinaryExpression(node) && node.operatorToken.getText() === '&&')
    walkBranches(node.left, node.right, undefined, place);
  else if (ts.isCallExpression(node)) walkCall(node, place);
  else if (ts.isPropertyAccessExpression(node) && ts.isExpressionStatement(node.parent)) walkProperty(node, place);
  // A function with a name runs only where the name is used.
  else if (isFunction(node) && (ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node.parent))) return;
  else if (ts.isIdentifier(node)) walkReference(node, place);
  else if (!ts.isTypeNode(node) && !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node))
    node.forEachChild((child) => walk(child, place));
}

function walkStatements(statements: readonly ts.Node[], start: Place): void {
  let place = start;
  for (const statement of statements) {
    recordTypeError(statement, place);
    walk(statement, place);
    const call = ts.isExpressionStatement(statement) ? unwrap(statement.expression) : undefined;
    // A skip in a group's own body holds for the tests that follow it.
    const skip =
      call && ts.isCallExpression(call) && place.owner.kind === 'file' && !call.arguments.slice(1).some(isFunction)
        ? skipBy(chainOf(call, place.scope), place.scope)
        : 0;
    const doubt = worst(
      skip,
      doubtAfter(statement, place.scope, (condition) => doubtOf(condition, place)),
    );
    if (doubt > place.doubt) place = { ...place, doubt };
  }
}

function walkIf(node: ts.IfStatement, place: Place): void {
  const failsWhen = [node.thenStatement, node.elseStatement].findIndex(
    (branch) => branch && reportsFailure(branch, place.scope),
  );
  if (failsWhen < 0) return walkBranches(node.expression, node.thenStatement, node.elseStatement, place);
  record(
    { ...conditionClaim(node.expression, failsWhen === 1, place.scope), isHandWritten: true },
    node,
    place,
    `if (${node.expression.getText()}) …`,
  );
  walk(node.expression, place);
  const passing = failsWhen === 0 ? node.elseStatement : node.thenStatement;
  if (passing) walk(passing, place);
}

function walkBranches(condition: ts.Node, whenTrue: ts.Node, whenFalse: ts.Node | undefined, place: Place): void {
  walk(condition, place);
  const truth = truthOf(condition, place.scope);
  const doubt = truth === undefined ? doubtOf(condition, place) : 0;
  walk(whenTrue, { ...place, doubt: worst(place.doubt, truth === false ? 2 : doubt) });
  if (whenFalse) walk(whenFalse, { ...place, doubt: worst(place.doubt, truth === true ? 2 : doubt) });
}

function walkTry({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, place: Place): void {
  const swallows = catchClause !== undefined && !passesFailureOn(catchClause.block, place.scope);
  walk(tryBlock, swallows ? { ...place, isSwallowed: true } : place);
  if (catchClause) walk(catchClause.block, { ...place, isInCatch: true });
  if (finallyBlock) walk(finallyBlock, place);
}

function walkForOf({ initializer, expression, statement }: ts.ForOfStatement, place: Place): void {
  walk(expression, place);
  const variables = ts.isVariableDeclarationList(initializer) ? initializer.declarations : [];
  const rows = rowsOf(expression, place.scope)?.map((row) => [row]);
  repeat(rows, place, (row, inner) => walk(statement, { ...inner, scope: bind(inner.scope, variables, row) }));
}

function walkLoop(node: ts.IterationStatement, place: Place): void {
  const condition = ts.isWhileStatement(node) ? node.expression : ts.isForStatement(node) ? node.condition : undefined;
  const never = condition !== undefined && truthOf(condition, place.scope) === false;
  repeat(never ? [] : undefined, place, (_, inner) => walk(node.statement, inner));
}

function repeat(rows: Declaration['rows'], place: Place, run: (row: readonly ts.Node[], place: Place) => void): void {
  if (!rows || rows.length * place.repeats > mostRepeats) return run([], { ...place, isOpenEnded: true });
  if (rows.length === 0) return run([], { ...place, doubt: 2 });
  for (const row of rows) run(row, { ...place, repeats: place.repeats * rows.length });
}

function walkCall(call: ts.CallExpression, place: Place): void {
  const { scope } = place;
  const chain = chainOf(call, scope);
  const declaration = declarationIn(call, chain, scope);
  if (declaration) return walkDeclaration(call, declaration, place);
  if (place.owner.kind === 'test' && place.doubt < 2) {
    place.owner.skip = worst(place.owner.skip, Math.min(skipBy(chain, scope), place.doubt === 0 ? 2 : 1) as Doubt);
  }

  const callee = valueOf(call.expression, scope);
  const method = ts.isPropertyAccessExpression(call.expression) ? call.expression : undefined;
  const callback = call.arguments[0] && valueOf(call.arguments[0], scope);
  if (method && callback && isFunction(callback)) {
    if (/^(forEach|map)$/.test(method.name.text)) {
      walk(method.expression, place);
      return repeat(
        rowsOf(method.expression, scope)?.map((row) => [row]),
        place,
        (row, inner) => enter(callback, row, inner),
      );
    }
    if (method.name.text === 'catch') {
      walk(method.expression, passesFailureOn(callback, scope) ? place : { ...place, isSwallowed: true });
      return enter(callback, [], { ...place, isInCatch: true });
    }
  }

  const claim = claimOf(chain, scope);
  if (claim && (!isFunction(callee) || claim.fault === 'shadowed')) {
    record(claim, call, place);
    for (const argument of chain.links.flatMap(({ args = [] }) => args)) walk(argument, place);
    return;
  }
  if (isFunction(callee)) {
    enter(callee, call.arguments, place);
    // A callback that the helper got is written out where the helper calls it.
    for (const argument of call.arguments) if (!isFunction(valueOf(argument, scope))) walk(argument, place);
    return;
  }
  recordImplicit(call, chain.links.at(-1)?.name ?? '', place);
  call.forEachChild((child) => walk(child, place));
}

function walkProperty(node: ts.PropertyAccessExpression, place: Place): void {
  const claim = claimOf(chainOf(node, place.scope), place.scope);
  if (claim) record(claim, node, place);
  else walk(node.expression, place);
}

/** A function that is handed on is taken to run. */
function walkReference(name: ts.Identifier, place: Place): void {
  const isLabel = (name.parent as ts.NamedDeclaration).name === name && !ts.isShorthandPropertyAssignment(name.parent);
  const value = isLabel ? name : valueOf(name, place.scope);
  if (isFunction(value)) enter(value, [], place);
}

function walkDeclaration(
  call: ts.CallExpression,
  { kind, title, body, skip, isFocused, isPlanned, isOutOfSight, rows, isTemplateTable }: Declaration,
  place: Place,
): void {
  const { suite, known, group } = place;
  const caseDepth = place.stack.length;
  const line = lineOf(call);
  if (isFocused && !suite.marks.some((mark) => mark.line === line)) {
    suite.marks.push({
      key: 'only',
      reason: `focuses on ${JSON.stringify(title)}, which keeps other tests from running`,
      line,
    });
  }
  repeat(rows, isTemplateTable ? { ...place, isOpenEnded: true } : place, (row, inner) => {
    const doubt = worst(inner.doubt, skip);
    const isPlan = isPlanned || inner.isPlanned;
    if (kind === 'group')
      return body && enter(body, row, { ...inner, caseDepth, doubt, isPlanned: isPlan, group: `${group}/${title}` });
    const ownSkip = worst(doubt, place.owner.skip);
    const key = [call.pos, group, title, ownSkip].join('\0');
    const facts = { kind, title, group, line, skip: ownSkip, isPlanned: isPlan, mayThrow: isOutOfSight };
    const owner = known.get(key) ?? addCase(suite, facts, body);
    // A test fails with its subtests.
    place.owner.mayThrow = true;
    known.set(key, owner);
    owner.runs++;
    if (body) enter(body, row, { ...inner, caseDepth, owner, doubt: 0, isSwallowed: false });
  });
}

export function enter(body: FunctionNode, args: readonly ts.Node[], place: Place): void {
  if (!body.body || place.stack.includes(body)) return;
  if (place.stack.length - place.caseDepth >= freeDepth) {
    const calls = place.deepCalls.get(place.owner) ?? 0;
    if (calls >= mostDeepCalls) return;
    place.deepCalls.set(place.owner, calls + 1);
  }
  walk(body.body, { ...place, scope: bind(place.scope, body.parameters, args), stack: [...place.stack, body] });
}
