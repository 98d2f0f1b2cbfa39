import type { Node } from 'web-tree-sitter';
import { type Call, children, toExpression } from './expression.js';

/** The `Field(…)` that a function returns, with what its body puts into the `**options` that it passes on. */
export function wrappedField(definition: Node): Call | undefined {
  const block = definition.childForFieldName('body');
  const last = block?.lastNamedChild;
  const returned = last?.type === 'return_statement' ? last.firstNamedChild : undefined;
  if (!block || !returned || !/^(\w+\.)?Field\(/.test(returned.text)) return undefined;
  const call = toExpression(returned);
  if (call.kind !== 'call') return undefined;
  for (const { firstNamedChild: assignment } of children(block)) {
    const [, options, key] = /^(\w+)\[['"](\w+)['"]]\s*=/.exec(assignment?.text ?? '') ?? [];
    const value = assignment?.childForFieldName('right');
    if (key && value && call.text.includes(`**${options}`)) call.keywords.set(key, toExpression(value));
  }
  return call;
}
