import { ts } from 'ts-morph';
import type { Chain, Link } from './chain.js';
import { constantOf, isLiteral, truthOf } from './constants.js';
import { literalsIn } from './literals.js';
import type { Claim, Strength } from './model.js';
import { descendants, isFunction, unwrap } from './parse.js';
import { argumentOf, declarationOf, describe, valueOf, type Scope } from './scope.js';
import { isErrorMatcher, strengthOf } from './strength.js';

const assertMethod =
  /^(ok|(not)?(deep)?(strict)?equal|is|not|true|false|truthy|falsy|throws(Async)?|rejects|match|regex|like|snapshot)$/i;

/** Reads a chain as an assertion, in the style of `expect`, `assert`, `should` or a test context. */
export function claimOf({ root, links }: Chain, scope: Scope): Claim | undefined {
  const start = links.findIndex(({ name }, index) => index < 2 && /^(expect|assert)$/.test(name));
  const [head, ...rest] = links.slice(Math.max(start, 0));
  const last = links.at(-1);
  if (!head || !last) return undefined;

  let claim: Claim | undefined;
  if (/^expect[A-Z]/.test(head.name) && head.args && rest.length > 0) {
    // Such as `expectTypeOf`, where a literal subject is no sign of a trivial claim.
    claim = expectClaim(links, root, scope);
    if (claim) claim.fault = undefined;
  } else if (head.name === 'expect') {
    claim = expectClaim(
      head.args ? [head, ...rest] : /^(soft|poll|element)$/.test(rest[0]?.name ?? '') ? rest : [],
      root,
      scope,
    );
  } else if (last.args && (start >= 0 || (head.name === 't' && rest.length === 1 && assertMethod.test(last.name)))) {
    claim = assertClaim(last.name, last.args, scope);
  } else if (links.some(({ name }, index) => index > 0 && /^(should|expect)$/.test(name))) {
    const at = links.findLastIndex(({ name }) => /^(should|expect)$/.test(name));
    const subject = links
      .slice(0, at)
      .map(({ name, args = [] }) => `${name}(${args.map((arg) => describe(arg, scope, 0)).join()})`)
      .join('.');
    const expected = links
      .slice(at)
      .flatMap(({ name, args = [] }) => [name, ...args.map((arg) => describe(arg, scope, 2))])
      .join();
    return { subject, written: subject, calls: '', expected, strength: 3 };
  }
  // Any object may have a method of such a name, whose argument is then what is expected.
  if (claim && start === 1 && !/^(t|test|ctx|context|chai|console|vitest)$/.test(links[0]?.name ?? ''))
    claim.fault = undefined;
  return claim && isHollow(valueOf(root, scope)) ? { ...claim, fault: 'shadowed' } : claim;
}

function expectClaim([head, ...rest]: Link[], root: ts.Node, scope: Scope): Claim | undefined {
  if (!head?.args) return undefined;
  const subject = head.args[0] ?? root;
  const matcher = rest.findLast(({ name }) => !/^(then|catch|finally)$/.test(name));
  const has = (word: string) => rest.some(({ name }) => name === word);
  // A matcher of Jest's that is not called does nothing, whereas Chai has some that are properties.
  if (!matcher || (!matcher.args && /^(to([A-Z]|$)|not$|resolves$|rejects$|be$)/.test(matcher.name))) {
    return { ...compare(subject, undefined, 1, scope), fault: 'trivial' };
  }
  const [expected] = matcher.args ?? [];
  const outcome =
    expected && /^to(Be|Equal|StrictEqual)$/.test(matcher.name) ? constantOf(expected, scope)?.value : undefined;
  if (typeof outcome === 'boolean' && isComparison(unwrap(subject)))
    return conditionClaim(subject, outcome !== has('not'), scope);
  const strength = strengthOf(matcher.name, has('not'), expected !== undefined);
  const pattern = (node: ts.Node) => /^(?:expect|jasmine)\.(\w+)\(/.exec(describe(node, scope, 2))?.[1] ?? '';
  const acceptsAny = expected && matcher.args?.every((arg) => /^any(thing)?$/.test(pattern(arg)));
  // To deny a pattern says as much as `not.toContain`, where to deny one value says next to nothing.
  const deniesPattern = expected && has('not') && /(Containing|Matching)$/.test(pattern(expected));
  const claim = compare(subject, expected, acceptsAny ? 1 : deniesPattern ? 2 : strength, scope);
  const isTypeName = ts.isTypeOfExpression(unwrap(subject)) && !expected;
  return {
    ...claim,
    fault: isTypeName ? 'trivial' : claim.fault,
    expected: `${has('not') ? '!' : ''}${expected ? claim.expected : matcher.name}`,
    isStructural: claim.isStructural === true || matcher.name.includes('Snapshot'),
    expectsError: has('rejects') || isErrorMatcher(matcher.name),
  };
}

function assertClaim(method: string, [subject, expected]: readonly ts.Node[], scope: Scope): Claim | undefined {
  if (!subject || method === 'fail') return undefined;
  if (/^(assert|strict|ok|true|truthy|isTrue)$/.test(method)) return conditionClaim(subject, true, scope);
  const claim = compare(subject, expected, strengthOf(method, false, expected !== undefined), scope);
  return { ...claim, expectsError: isErrorMatcher(method) };
}

/** The claim that a condition comes out as `outcome`. */
export function conditionClaim(expression: ts.Node, outcome: boolean, scope: Scope): Claim {
  const node = argumentOf(expression, scope);
  if (truthOf(node, scope) === outcome) return { ...compare(node, undefined, 1, scope), fault: 'trivial' };
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return conditionClaim(node.operand, !outcome, scope);
  if (!ts.isBinaryExpression(node))
    return compare(node, undefined, ts.isCallExpression(node) && node.arguments.length > 0 ? 2 : 1, scope);
  const operator = node.operatorToken.getText();
  if (operator === 'instanceof') return compare(node.left, node.right, 1, scope);
  if (/^[!=]==?$/.test(operator)) {
    const [subject, expected] = isLiteral(node.left, scope) ? [node.right, node.left] : [node.left, node.right];
    return compare(subject, expected, operator.startsWith('=') === outcome ? 3 : 1, scope);
  }
  return /^[<>]=?$/.test(operator) ? compare(node.left, node.right, 2, scope) : compare(node, undefined, 2, scope);
}

const isComparison = (node: ts.Node): boolean =>
  ts.isBinaryExpression(node) && /^([!=]==?|[<>]=?|instanceof)$/.test(node.operatorToken.getText());

/** The claim that a call succeeds. */
export function callClaim(call: ts.CallExpression, scope: Scope): Claim {
  const subject = describe(call, scope, 2);
  return { subject, written: describe(call, scope, 0), calls: callsIn(call, scope), expected: '', strength: 3 };
}

function compare(actual: ts.Node, expected: ts.Node | undefined, strength: Strength, scope: Scope): Claim {
  const node = argumentOf(actual, scope);
  if (ts.isTypeOfExpression(node)) return compare(node.expression, undefined, 1, scope);
  if (ts.isCallExpression(node) && node.expression.getText() === 'Boolean' && node.arguments[0])
    return compare(node.arguments[0], undefined, 1, scope);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return compare(node.operand, undefined, 1, scope);

  const value = expected && valueOf(expected, scope);
  const wanted = expected ? describe(expected, scope, 2) : '';
  const isSelf =
    expected !== undefined &&
    (describe(node, scope, 0) === describe(expected, scope, 0) || isFreshCopy(expected, node, scope));
  const isVacuous = strength === 2 && value !== undefined && /^(['"`]{2}|\{\s*\})$/.test(value.getText());
  return {
    subject: describe(node, scope, 2),
    written: describe(node, scope, 0),
    calls: callsIn(node, scope),
    expected: wanted,
    strength: isVacuous ? 1 : strength,
    literals: () => ({
      inputs: literalsIn(node, scope),
      answers: expected ? literalsIn(expected, scope) : ['true', 'false'],
    }),
    fault: isSelf || isLiteral(node, scope) ? 'trivial' : undefined,
    isStructural: value !== undefined && !isLiteralScalar(value),
  };
}

const isLiteralScalar = (node: ts.Node): boolean =>
  ts.isLiteralExpression(node) || /^(true|false|null|undefined)$/.test(node.getText());

/** Whether `expected` was computed from the subject in the statement just before, with nothing done in between. */
function isFreshCopy(expected: ts.Node, subject: ts.Node, scope: Scope): boolean {
  const name = unwrap(expected);
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return false;
  const isAdjacent = declaration.parent.parent.end === ts.findAncestor(name, ts.isExpressionStatement)?.pos;
  return isAdjacent && describe(declaration.initializer, scope, 0) === describe(subject, scope, 0);
}

function callsIn(subject: ts.Node, scope: Scope): string {
  const value = valueOf(subject, scope);
  const callees = descendants(value)
    .filter(ts.isCallExpression)
    .map(({ expression }) => expression.getLastToken() ?? expression);
  return callees[0]?.getText() ?? '';
}

/** Whether a local stand-in for `expect`, `assert` or `test` has nothing in it that could fail. */
export function isHollow(definition: ts.Node): boolean {
  const isLocal = isFunction(definition) || ts.isObjectLiteralExpression(definition) || ts.isNewExpression(definition);
  if (!isLocal) return false;
  const acts = (node: ts.Node) =>
    ts.isThrowStatement(node) || ts.isCallExpression(node) || ts.isSpreadAssignment(node) || ts.isIfStatement(node);
  return !descendants(definition).some(acts);
}
