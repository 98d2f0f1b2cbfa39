import { split, textOf, withNested, type Statement } from './statements.js';
import { sidesOf, type PythonTest } from './tests.js';

const skipsAlways =
  /\b(?:mark|unittest) \. skip\b|^@ skip\b|\bskip[iI]f \( True\b|\bmark \. xfail\b(?!.*strict = True)(?! \( (?!reason|raises|strict|\)))/;
const doesNothing = /^(pass|\. \. \.|return( None| True)?|print \([^()]*\)|\w+ = [^(]*)$/;

/** Why a test proves nothing, if that is so. */
export function whyHollow({ definition, marks }: PythonTest): 'is skipped' | 'is empty' | 'cannot fail' | undefined {
  const end = definition.body.findIndex(({ text }) => /^(return|pytest \. (skip|xfail)|self \. skipTest)\b/.test(text));
  const reached = end < 0 ? definition.body : definition.body.slice(0, end + 1);
  const working = withNested(withoutSwallowed(reached));
  const assertions = working.filter(({ text }) => /\b(assert\w*|raises|raise|fail|warns)\b/.test(text));
  const skipsItself = /^(pytest|self) /.test(definition.body[end]?.text ?? '') && assertions.length === 0;
  if (skipsItself || marks.some(({ text }) => skipsAlways.test(text))) return 'is skipped';
  if (definition.body.every(({ text }) => doesNothing.test(text))) return 'is empty';
  const meantToAssert = withNested(definition.body).some((statement) => sidesOf(statement));
  return meantToAssert && assertions.every(alwaysHolds) ? 'cannot fail' : undefined;
}

/** Leaves out each `try` whose failures a handler drops. */
function withoutSwallowed(statements: Statement[]): Statement[] {
  const swallows = (handler: Statement | undefined): boolean =>
    handler !== undefined &&
    /^except( (Base)?Exception| AssertionError)?( as \w+)?$/.test(handler.text) &&
    handler.body.every(({ text }) => doesNothing.test(text));
  return statements.filter(({ text }, index) => text !== 'try' || !swallows(statements[index + 1]));
}

function alwaysHolds(statement: Statement): boolean {
  const sides = sidesOf(statement);
  if (!sides) return false;
  const actual = textOf(sides.actual);
  const isTrue = (text: string): boolean => /^(True|[1-9]\d*|not False)$/.test(text);
  if (split([...sides.actual, ...(sides.expected ?? [])], 'or').some((part) => isTrue(textOf(part)))) return true;
  // Two calls that are written alike may still give two results.
  return sides.expected !== undefined && actual === textOf(sides.expected) && !actual.includes('(');
}
