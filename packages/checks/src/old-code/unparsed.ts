import { assertions, count, skips, tables, tests, trivial, withoutComments } from '#guards';

/** The titles of what a file adds, or a phrase that says why it adds nothing. */
export type Addition = { titles: string[] } | { lack: 'no new test' | 'only a skipped test' | 'no assertion' };

const moreAssertions = /\b(verify\w*|andExpect\w*|expect\w+)\(|\bpanic!?\(/g;
const frame = /^(import|from|use|using|package|require(_relative)?) |^@|^#\[|^(\w+ )?"[^" ]*"$|^(pass|end|[\W_]*)$/;
const header = /\b(?:def|func|fn|void|fun) (\w+)/;

/** What a test file adds, in a language that is not parsed. */
export function addedByText(before: string, after: string): Addition {
  const left = new Map<string, number>();
  const key = (line: string): string => line.replace(/\s/g, '');
  for (const line of linesOf(before)) left.set(key(line), (left.get(key(line)) ?? 0) + 1);
  const added = linesOf(after).filter((line) => {
    const times = left.get(key(line)) ?? 0;
    left.set(key(line), times - 1);
    return times <= 0;
  });
  const growth = (pattern: RegExp): number => count(after, pattern) - count(before, pattern);
  if (growth(skips) > 0 && growth(skips) >= growth(tests)) return { lack: 'only a skipped test' };
  const asserts = (text: string): boolean =>
    count(text, assertions) + count(text, moreAssertions) > count(text, trivial);
  const body = added.filter(
    (line) => !frame.test(line) && !/^(async )?def .*:$|^(\w+ )*(func|fn|void|fun) .*\{$/.test(line),
  );
  // A new row of a table, or a call of a helper, asserts through lines that were there.
  const usesOldLines =
    asserts(before) &&
    body.some((line) => count(line, trivial) === 0 && (count(after, tables) > 0 || /\w\(/.test(line)));
  const usesNewHelper = before === '' && asserts(after);
  if (
    asserts(body.join('\n')) ||
    usesOldLines ||
    usesNewHelper ||
    (growth(skips) < 0 && asserts(after)) ||
    addsRow(added, after)
  )
    return { titles: added.flatMap((line) => header.exec(line)?.[1] ?? []) };
  return { lack: growth(tests) > 0 || before === '' ? 'no assertion' : 'no new test' };
}

/** pytest and JUnit keep a table in an annotation. */
function addsRow(added: string[], after: string): boolean {
  return count(after, assertions) > 0 && added.some((line) => /^@.*(parametrize|Source)\(/.test(line));
}

function linesOf(text: string): string[] {
  return withoutComments(text)
    .split('\n')
    .map((line) => line.replace(/\s+(#|\/\/) [^'"]*$/, '').trim())
    .filter(Boolean);
}
