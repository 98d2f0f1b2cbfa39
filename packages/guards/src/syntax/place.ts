import { ts } from 'ts-morph';
import { canonical } from './canonical.js';
import { callClaim, conditionClaim } from './claims.js';
import { constantOf } from './constants.js';
import { exitCodeOf } from './flow.js';
import type { Case, Claim, Doubt, Suite } from './model.js';
import { descendants, isFunction, lineOf, type FunctionNode } from './parse.js';
import { declarationOf, valueOf, type Scope } from './scope.js';

/** Where a walk stands. */
export interface Place {
  suite: Suite;
  /** The tests so far, so that one that is declared in a loop stays one case. */
  known: Map<string, Case>;
  owner: Case;
  group: string;
  scope: Scope;
  doubt: Doubt;
  /** The functions that are being written out. */
  stack: readonly ts.Node[];
  /** How many of them lead to the current test or group. */
  caseDepth: number;
  /** How many deeply nested calls have been written out for each case. */
  deepCalls: Map<Case, number>;
  /** The product of the rows of the tables around it. */
  repeats: number;
  isPlanned?: boolean;
  isSwallowed?: boolean;
  isOpenEnded?: boolean;
  isInCatch?: boolean;
}

export function record(claim: Claim, node: ts.Node, place: Place, source = node.getText()): void {
  const { doubt, isSwallowed, isOpenEnded = false, isInCatch = false } = place;
  const fault = claim.fault ?? (doubt === 2 ? 'unreachable' : isSwallowed ? 'swallowed' : undefined);
  place.owner.assertions.push({ ...claim, fault, source, line: lineOf(node), doubt, isOpenEnded, isInCatch });
}

export function addCase(
  suite: Suite,
  facts: Pick<Case, 'kind' | 'title' | 'group' | 'line'> & Partial<Case>,
  body?: FunctionNode,
): Case {
  const nodes = body?.body ? descendants(body.body) : [];
  const words = [
    ...facts.title.toLowerCase().split(/\W+/),
    ...nodes.flatMap((node) => (ts.isIdentifier(node) || ts.isLiteralExpression(node) ? [node.text] : [])),
  ];
  const added: Case = {
    path: suite.path,
    skip: 0,
    runs: 0,
    isEmpty:
      body !== undefined &&
      !nodes.some((node) => ts.isCallLikeExpression(node) || ts.isThrowStatement(node) || ts.isTypeNode(node)),
    namesTypes: nodes.some((node) => ts.isTypeReferenceNode(node) && !ts.isConstTypeReference(node)),
    words: new Set(words.filter((word) => !/^(|expect|assert|should|to[A-Z]\w+|\w*[eE]qual)$/.test(word))),
    assertions: [],
    ...facts,
  };
  suite.cases.push(added);
  return added;
}

/** Calls that check something without being assertions: a child process, a computed exit code, an unseen helper. */
export function recordImplicit(call: ts.CallExpression, name: string, place: Place): void {
  const code = exitCodeOf(call);
  if (code && code !== call && !constantOf(code, place.scope)) {
    record(
      {
        ...conditionClaim(ts.isConditionalExpression(code) ? code.condition : code, false, place.scope),
        isHandWritten: true,
      },
      call,
      place,
    );
  } else if (/^(exec(File)?Sync|execa\w*)$/.test(name)) {
    record({ ...callClaim(call, place.scope), isHandWritten: true }, call, place);
  } else if (
    /^(expect|assert|verify|check)[A-Z]/.test(name) &&
    ts.isExpressionStatement(ts.isAwaitExpression(call.parent) ? call.parent.parent : call.parent)
  ) {
    record({ ...callClaim(call, place.scope), isOpaque: true }, call, place);
  }
}

/** Notes that the test gets to something that can fail it. A function in sight is judged by what it does. */
export function recordRisk(node: ts.Node, { owner, scope, doubt, isSwallowed }: Place): void {
  if (owner.mayThrow || doubt === 2 || isSwallowed) return;
  owner.mayThrow = ts.isCallExpression(node)
    ? !/^(console\.\w+|done|t\.(pass|diagnostic))$/.test(node.expression.getText()) &&
      !isFunction(valueOf(node.expression, scope))
    : ts.isCallLikeExpression(node) ||
      ts.isThrowStatement(node) ||
      ts.isTypeNode(node) ||
      (ts.isAwaitExpression(node) && !ts.isCallExpression(node.expression)) ||
      (ts.isPropertyAccessExpression(node) && !ts.isCallExpression(node.parent));
}

/** A statement that must not compile is an assertion for the type check. */
export function recordTypeError(statement: ts.Node, place: Place): void {
  if (place.owner.kind !== 'test') return;
  const comments = statement.getSourceFile().text.slice(statement.pos, statement.getStart());
  if (!comments.includes('@ts-expect-error')) return;
  const subject = canonical(statement);
  const claim = { subject, written: subject, calls: '', expected: '', strength: 2, isHandWritten: true } as const;
  record(claim, statement, place, `@ts-expect-error ${statement.getText()}`);
}

/** A condition hides nothing when it only narrows what was just asserted, or picks among a helper's parameters. */
export function doubtOf(condition: ts.Node, { owner }: Place): Doubt {
  const asserted = new Set(
    owner.assertions.flatMap(({ written, fault }) => (fault ? [] : (/^[\w$]+(?![\w$(])/.exec(written) ?? []))),
  );
  const isAccountedFor = (node: ts.Node) =>
    ts.isIdentifier(node) &&
    (asserted.has(node.text) || ts.findAncestor(declarationOf(node), ts.isParameter) !== undefined);
  return descendants(condition).some(isAccountedFor) ? 0 : 1;
}
