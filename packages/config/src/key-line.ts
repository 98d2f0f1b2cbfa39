import { ts } from 'ts-morph';
import type { Problem } from './problems.js';

/** The line of a key in the config's source, or of the nearest key around it. One that is computed or imported has none. */
export function lineOfKey(source: string, path: Problem['path']): number | undefined {
  const file = ts.createSourceFile('ralph.config.ts', source, ts.ScriptTarget.Latest, true);
  let value = file.statements.map(exportedBy).find(Boolean);
  let place: ts.Node | undefined;
  for (const step of path) {
    const entry = value && entryOf(literalBehind(value), step);
    if (!entry) break;
    place = entry;
    value = ts.isPropertyAssignment(entry) ? entry.initializer : entry;
  }
  return place && file.getLineAndCharacterOfPosition(place.getStart()).line + 1;
}

function exportedBy(statement: ts.Statement): ts.Node | undefined {
  if (ts.isExportAssignment(statement)) return statement.expression;
  if (!ts.isExpressionStatement(statement) || !ts.isBinaryExpression(statement.expression)) return undefined;
  return statement.expression.left.getText() === 'module.exports' ? statement.expression.right : undefined;
}

function entryOf(literal: ts.Node | undefined, step: string | number): ts.Node | undefined {
  if (literal && ts.isObjectLiteralExpression(literal)) {
    return literal.properties.findLast(({ name }) => name && 'text' in name && name.text === step);
  }
  if (!literal || !ts.isArrayLiteralExpression(literal) || typeof step !== 'number') return undefined;
  return literal.elements.slice(0, step + 1).some(ts.isSpreadElement) ? undefined : literal.elements[step];
}

/** Looks through `defineConfig(…)`, type assertions and top-level variables. */
function literalBehind(node: ts.Node | undefined): ts.Node | undefined {
  if (!node) return undefined;
  if (ts.isCallExpression(node)) return literalBehind(node.arguments[0]);
  if (ts.isAsExpression(node) || ts.isSatisfiesExpression(node) || ts.isParenthesizedExpression(node)) {
    return literalBehind(node.expression);
  }
  if (ts.isShorthandPropertyAssignment(node)) return literalBehind(node.name);
  if (!ts.isIdentifier(node)) return node;
  const declaration = node
    .getSourceFile()
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(({ name, end }) => name.getText() === node.text && end <= node.pos);
  return literalBehind(declaration?.initializer);
}
