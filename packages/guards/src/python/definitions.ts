import { fingerprintOf, nameDefinedBy, statementsOf, withNested, type Statement } from './statements.js';

/** The top-level definitions that are still there and no longer do all that they did. Signatures and additions do not count. */
export function alteredPythonDefinitions(before: string, after: string): { name: string; line: number }[] {
  const now = new Map(statementsOf(after).map((statement) => [nameDefinedBy(statement), statement]));
  const old = new Map(statementsOf(before).map((statement) => [nameDefinedBy(statement), statement]));
  return [...old].flatMap(([name, statement]) => {
    const current = now.get(name);
    return name && current && !isKept(statement, current) ? [{ name, line: current.line }] : [];
  });
}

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
