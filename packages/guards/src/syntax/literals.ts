import { ts } from 'ts-morph';
import { constantOf } from './constants.js';
import { isFunction, unwrap } from './parse.js';
import { valueOf, type Scope } from './scope.js';

// Constants that name each other multiply.
const mostNodes = 300;

/** The literal values in an expression, with constants and parameters followed. */
export function literalsIn(expression: ts.Node, scope: Scope): string[] {
  const literals: string[] = [];
  const queue = [expression];
  for (const [index, next] of queue.entries()) {
    if (index > mostNodes) break;
    const node = valueOf(next, scope);
    const constant = constantOf(node, scope, 1);
    if (constant) literals.push(String(constant.value));
    else if (ts.isPropertyAssignment(node)) queue.push(node.initializer);
    else if (ts.isPropertyAccessExpression(node)) queue.push(node.expression);
    else if (!ts.isTypeNode(node) && (!isFunction(node) || node === next))
      node.forEachChild((child) => void queue.push(child));
  }
  return literals;
}

/** The literals of an expression that computes nothing, such as `[1, 2]` or `new Money(5)`. Else there are none. */
export const fixedValueOf = (expression: ts.Node, scope: Scope): string[] =>
  isFixed(expression, scope, 5) ? literalsIn(expression, scope) : [];

function isFixed(expression: ts.Node, scope: Scope, depth: number): boolean {
  const node = valueOf(unwrap(expression), scope);
  const areFixed = (nodes: readonly ts.Node[]): boolean =>
    depth > 0 && nodes.slice(0, 20).every((inner) => isFixed(inner, scope, depth - 1));
  if (ts.isArrayLiteralExpression(node)) return areFixed(node.elements);
  if (ts.isObjectLiteralExpression(node)) return areFixed(node.properties);
  if (ts.isPropertyAssignment(node)) return areFixed([node.initializer]);
  if (ts.isNewExpression(node) || ts.isCallExpression(node))
    return /^[A-Z][\w.]*$/.test(node.expression.getText()) && areFixed(node.arguments ?? []);
  return constantOf(node, scope, 1) !== undefined;
}
