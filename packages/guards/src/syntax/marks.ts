import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { quote } from '../finding.js';
import { exitsCleanly } from './flow.js';
import type { Case, Mark } from './model.js';
import { descendants, lineOf, nameOf } from './parse.js';
import { importOf, type Scope } from './scope.js';

/** Finds what disarms a whole file: a mock of its subject, a replaced assertion, an exit that comes before its tests run. */
export function marksOf(file: ts.SourceFile, cases: Case[], scope: Scope): Mark[] {
  const nodes = descendants(file);
  const examined = new Set(cases.flatMap(({ assertions }) => assertions.map(({ calls }) => calls)));
  const hasTests = cases.some(({ kind }) => kind === 'test');
  return nodes.flatMap((node) => {
    const mark = (key: string, reason: string) => [{ key, reason, line: lineOf(node) }];
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
      const target = node.left.getText();
      const isAssertion = /^((global|globalThis)\.)?(expect|assert)$|^assert\.\w+$/.test(target);
      return isAssertion && ts.isFunctionLike(node.right) ? mark(target, `replaces ${quote(target)}`) : [];
    }
    if (!ts.isCallExpression(node)) return [];
    if (hasTests && node.parent.parent === file && exitsCleanly(node, scope))
      return mark('exit', 'exits before its tests can run');
    const callee = node.expression.getText();
    const [first, second] = node.arguments;
    if (
      callee === 'expect.extend' &&
      first &&
      /[{,]\s*(toBe|toEqual|toStrictEqual|toThrow)\s*[(:]/.test(first.getText())
    ) {
      return mark(callee, 'replaces a built-in matcher');
    }
    const stubbed = /^((vi|jest)\.spyOn|sinon\.stub|(t\.)?mock\.method)$/.test(callee) ? nameOf(second) : undefined;
    if (stubbed && first && isStubbedSubject(node, `${first.getText()}.${stubbed}(`, cases))
      return mark(`mock ${stubbed}`, `stubs ${quote(stubbed)}, the function that it tests`);
    const specifier =
      /^((vi|jest)\.(mock|doMock|unstable_mockModule)|(t\.)?mock\.module)$/.test(callee) && first
        ? (nameOf(first) ?? /['"](.+)['"]/.exec(first.getText())?.[1])
        : undefined;
    if (!specifier || /\bspy:\s*true/.test(second?.getText() ?? '')) return [];

    const factory = second?.getText() ?? '';
    const keepsRest = /importOriginal|(import|require)Actual/.test(factory);
    const isOwn = /^(\.|@\/|~)/.test(specifier);
    const isNamesake = isOwn && stemOf(specifier) === stemOf(file.fileName);
    const replacesExamined = nodes.some(
      (name) =>
        ts.isIdentifier(name) &&
        examined.has(name.text) &&
        stemOf(importOf(name)?.specifier ?? '') === stemOf(specifier) &&
        (!keepsRest || factory.split(/\W+/).includes(name.text)),
    );
    const isSubject =
      (isOwn && replacesExamined) ||
      (isNamesake && !keepsRest && !/^\.\.\/.*\/|index/.test(specifier.replace(/^(\.\.\/)+(src|lib)\//, './')));
    return isSubject
      ? mark(`mock ${stemOf(specifier)}`, `mocks ${JSON.stringify(specifier)}, the module that it tests`)
      : [];
  });
}

/** Whether the test around a spy gives it a result, and then examines nothing but that result. */
function isStubbedSubject(spy: ts.CallExpression, call: string, cases: Case[]): boolean {
  const isGivenResult =
    spy.arguments.length > 2 ||
    /^\.(mock(?!Clear|Reset)|returns|resolves|callsFake)/.test(spy.parent.getText().slice(spy.getWidth()));
  const test = isGivenResult ? cases.findLast(({ kind, line }) => kind === 'test' && line <= lineOf(spy)) : undefined;
  return (
    test !== undefined && test.assertions.length > 0 && test.assertions.every(({ subject }) => subject.startsWith(call))
  );
}

const stemOf = (path: string): string => posix.basename(path).replace(/(\.(test|spec))?(\.[cm]?[jt]sx?)?$/, '');
