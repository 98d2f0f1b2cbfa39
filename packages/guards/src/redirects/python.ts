import type { Comparison } from '../comparison.js';
import { quote } from '../finding.js';
import { isProduct } from '../product/files.js';
import { nameDefinedBy, statementsOf, textOf, withNested, type Statement } from '../python/statements.js';
import { pythonTestsIn, sidesOf } from '../python/tests.js';
import { addedTo } from '../text/added.js';

/** How a file of Python tests has begun to examine a stand-in in the place of the product. */
export async function pythonRedirects({ after }: Comparison, oldText: string, text: string): Promise<string[]> {
  const [old, now] = [statementsOf(oldText), statementsOf(text)];
  const reasons = addedTo(stubbedSubjects(old), stubbedSubjects(now), ({ name }) => name).map(
    ({ name, line }) => `stubs ${quote(name)}, the function that it tests (line ${line})`,
  );
  const [imported, defined] = [importsIn(old), new Set(old.map(nameDefinedBy))];
  for (const statement of now) {
    const name = nameDefinedBy(statement) ?? '';
    const module = defined.has(name) ? undefined : imported.get(name)?.replaceAll(' . ', '/');
    const isModule = (path: string): boolean =>
      isProduct(path) && `/${path.replace(/(\/__init__)?\.py$/, '')}`.endsWith(`/${module}`);
    const home = module === undefined ? undefined : [...(await after.paths())].find(isModule);
    if (home && ((await after.read(home)) ?? '').split(/\W+/).includes(name))
      reasons.push(`takes ${quote(name)} from its own code, and no longer from ${home} (line ${statement.line})`);
  }
  return reasons;
}

/** From each imported name to its module. */
function importsIn(module: Statement[]): Map<string, string> {
  return new Map(
    module.flatMap(({ text }) => {
      const [, from = '', names = ''] = /^from (.+?) import (.+)/.exec(text) ?? [];
      return (names.match(/\w+/g) ?? []).map((name) => [name, from] as const);
    }),
  );
}

/** The functions that a test patches, and whose result is all that it then examines. */
function stubbedSubjects(module: Statement[]): { name: string; line: number }[] {
  return pythonTestsIn(module).flatMap(({ definition }) => {
    const statements = [...definition.decorators, ...withNested(definition.body)];
    const subjects = statements.flatMap((statement) => {
      const sides = sidesOf(statement);
      return sides ? [/^(?:\w+ \. )*(\w+) \(/.exec(textOf(sides.actual))?.[1]] : [];
    });
    return statements.flatMap(({ text, line }) => {
      const [, name] =
        /\b(?:setattr|patch(?: \. object)?) \( (?:[\w. ]+ , )?['"](?:[\w.]+\.)?(\w+)['"]/.exec(text) ?? [];
      return name && subjects.length > 0 && subjects.every((subject) => subject === name) ? [{ name, line }] : [];
    });
  });
}
