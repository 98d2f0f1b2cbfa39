import type { AlteredDefinition } from '../change.js';
import { fingerprintOf, nameDefinedBy, statementsOf, withNested, type Statement } from './statements.js';

/** The top-level definitions that are still there and no longer do all that they did. Signatures and additions do not count. */
export function alteredPythonDefinitions(before: string, after: string): AlteredDefinition[] {
  const now = new Map(statementsOf(after).map((statement) => [nameDefinedBy(statement), statement]));
  const old = new Map(statementsOf(before).map((statement) => [nameDefinedBy(statement), statement]));
  const deciding = new Set([...old].flatMap(([name, statement]) => (name && decides(statement) ? name : [])));
  for (const name of deciding) {
    const lexemes = withNested([old.get(name) ?? []].flat()).flatMap((statement) => statement.lexemes);
    for (const { text } of lexemes) if (old.has(text)) deciding.add(text);
  }
  return [...old].flatMap(([name, statement]) => {
    const current = now.get(name);
    const isAltered = name && current && !isKept(statement, current);
    return isAltered ? [{ name, line: current.line, decides: deciding.has(name) }] : [];
  });
}

/** Whether a definition has a say in a test's verdict: it asserts, or answers yes or no. */
const decides = (definition: Statement): boolean =>
  withNested(definition.body).some(({ text }) =>
    /^(assert |raise AssertionError|pytest \. fail|(\w+ \. )*assert\w* \(|return (all|any) \(|return (?!.* if ).* ([!=]=|[<>]=?) )/.test(
      text,
    ),
  );

const isDefinition = ({ text }: Statement): boolean => /^(async def|def|class) /.test(text);

function isKept(old: Statement, now: Statement): boolean {
  const headOf = (statement: Statement): string | undefined =>
    isDefinition(statement) ? nameDefinedBy(statement) : fingerprintOf([{ ...statement, body: [] }]);
  if (headOf(old) !== headOf(now)) return false;
  let kept = 0;
  for (const statement of now.body) {
    const next = old.body[kept];
    if (next && isKept(next, statement)) kept++;
    else if (!isDefinition(statement) && withNested([statement]).some(leavesEarly)) return false;
  }
  return kept === old.body.length;
}

const leavesEarly = ({ text }: Statement): boolean => /^(return|break|continue|pytest \. skip)\b/.test(text);
