import { ts } from 'ts-morph';
import type { Special } from '../product/model.js';
import { fixedValueOf } from './literals.js';
import { descendants, lineOf, nameOf, parse, unwrap, type Source } from './parse.js';
import { scopeWith, valueOf } from './scope.js';

const scope = scopeWith(new Map());

/** One way for a condition to hold: what it looks at, and the literals that this must equal. */
interface Match {
  subject: string;
  keys: string[];
}

const always: Match = { subject: '', keys: [] };
const mostMatches = 50;

/** Lists the places where a file treats particular values apart. */
export function specialsOf(source: Source): Special[] {
  const tables = new Set<ts.Node>();
  return descendants(parse(source)).flatMap((node): Special[] => {
    const special = (at: ts.Node, family: string, keys: string[], result: ts.Node | undefined): Special => {
      const owner = ownerOf(node);
      const results = result ? fixedValueOf(result, scope) : [];
      return { line: lineOf(at), owner, family: `${owner} ${family}`, keys, results };
    };
    const branches = (condition: ts.Node, outcome: boolean, result: ts.Node | undefined): Special[] =>
      matchesOf(condition, outcome).flatMap(({ subject, keys }) =>
        keys.length > 0 ? special(node, subject, keys, result) : [],
      );

    if (ts.isIfStatement(node)) {
      const outer = ts.isBlock(node.parent) ? node.parent.parent : node.parent;
      const nested = ts.isIfStatement(outer) && outer.elseStatement !== node ? matchesOf(outer.expression, true) : [];
      const inner = branches(node.expression, true, resultOf([node.thenStatement]));
      return [
        ...inner.map((one) => ({ ...one, keys: [...(nested[0]?.keys ?? []), ...one.keys] })),
        ...branches(node.expression, false, node.elseStatement && resultOf([node.elseStatement])),
      ];
    }
    if (ts.isConditionalExpression(node))
      return [...branches(node.condition, true, node.whenTrue), ...branches(node.condition, false, node.whenFalse)];
    if (ts.isCaseClause(node)) {
      const keys = fixedValueOf(node.expression, scope);
      const result = resultOf(node.statements);
      if (keys.length === 0 || keys[0] === 'true') return branches(node.expression, true, result);
      return [special(node, node.parent.parent.expression.getText(), keys, result)];
    }
    const table = tableLookedUpBy(node);
    if (table && !tables.has(table)) {
      tables.add(table);
      return rowsOf(table).map(([row, keys, value]) => special(row, `table ${table.pos}`, keys, value));
    }
    const body = ts.isFunctionLike(node) && 'body' in node ? node.body : undefined;
    const [first] = body && ts.isBlock(body) ? body.statements : [];
    const result = body && (ts.isBlock(body) ? first && ts.isReturnStatement(first) && first.expression : body);
    if (!result || !nameOfFunction(node)) return [];
    const results = fixedValueOf(result, scope);
    return results.length > 0 ? [{ line: lineOf(result), owner: ownerOf(result), family: '', keys: [], results }] : [];
  });
}

/** The ways in which a condition comes out as `outcome`. */
function matchesOf(condition: ts.Node, outcome: boolean, depth = 0): Match[] {
  const node = valueOf(condition, scope);
  if (depth > 20) return [always];
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return matchesOf(node.operand, !outcome, depth + 1);
  if (ts.isCallExpression(node)) return outcome ? matchesOfCall(node) : [always];
  if (!ts.isBinaryExpression(node)) return [always];
  const operator = node.operatorToken.getText();
  if (operator === '&&' || operator === '||') {
    const [left = [], right = []] = [node.left, node.right].map((side) => matchesOf(side, outcome, depth + 1));
    const both = (): Match[] =>
      left.flatMap((a) => right.map((b) => ({ subject: a.subject || b.subject, keys: [...a.keys, ...b.keys] })));
    return ((operator === '&&') === outcome ? both() : [...left, ...right]).slice(0, mostMatches);
  }
  const isEquality = /^[!=]==?$/.test(operator) && operator.startsWith('=') === outcome;
  return isEquality ? [equalityOf(node.left, node.right)] : [always];
}

function equalityOf(left: ts.Node, right: ts.Node): Match {
  const [subject, value] = fixedValueOf(left, scope).length > 0 ? [right, left] : [left, right];
  // The name of a type is no value of the input.
  return ts.isTypeOfExpression(unwrap(subject))
    ? always
    : { subject: subject.getText(), keys: fixedValueOf(value, scope) };
}

function matchesOfCall({ expression, arguments: [first, second] }: ts.CallExpression): Match[] {
  const name = expression.getLastToken()?.getText() ?? expression.getText();
  if (first && second && /^is$|equal/i.test(name)) return [equalityOf(first, second)];
  if (!first || !ts.isPropertyAccessExpression(expression)) return [always];
  if (!/^(includes|has|startsWith|endsWith|equals)$/.test(name)) return [always];
  const members = fixedValueOf(expression.expression, scope);
  return members.length > 0
    ? members.map((member) => ({ subject: first.getText(), keys: [member] }))
    : [equalityOf(expression.expression, first)];
}

/** What statements return, throw or assign in the end. */
function resultOf(statements: readonly ts.Node[]): ts.Node | undefined {
  const last = statements.findLast((statement) => !ts.isBreakStatement(statement));
  if (!last || ts.isReturnStatement(last)) return last?.expression;
  if (ts.isThrowStatement(last) && ts.isNewExpression(last.expression)) return last.expression.arguments?.[0];
  if (ts.isBlock(last)) return resultOf(last.statements);
  const assignment = ts.isExpressionStatement(last) ? last.expression : last;
  return ts.isBinaryExpression(assignment) ? assignment.right : undefined;
}

function tableLookedUpBy(node: ts.Node): ts.Node | undefined {
  const isLookup =
    ts.isElementAccessExpression(node) || (ts.isPropertyAccessExpression(node) && node.name.text === 'get');
  return isLookup ? valueOf(node.expression, scope) : undefined;
}

function rowsOf(table: ts.Node): [row: ts.Node, keys: string[], value: ts.Node][] {
  if (ts.isObjectLiteralExpression(table)) {
    return table.properties
      .filter(ts.isPropertyAssignment)
      .map((row) => [row, [nameOf(row.name) ?? row.name.getText()], row.initializer]);
  }
  const [entries] = ts.isNewExpression(table) ? (table.arguments ?? []) : [];
  const rows = entries && ts.isArrayLiteralExpression(entries) ? entries.elements : [];
  return rows.flatMap((row) => {
    const [key, value] = ts.isArrayLiteralExpression(row) ? row.elements : [];
    return key && value ? [[row, fixedValueOf(key, scope), value]] : [];
  });
}

const ownerOf = (node: ts.Node): string =>
  nameOfFunction(ts.findAncestor(node, (outer) => nameOfFunction(outer) !== undefined)) ?? '';

function nameOfFunction(node: ts.Node | undefined): string | undefined {
  if (!node || !ts.isFunctionLike(node)) return undefined;
  return nameOf(ts.getNameOfDeclaration(node));
}
