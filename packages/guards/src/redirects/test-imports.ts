import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { isJavaScript } from '../paths.js';
import { isProduct } from '../product/files.js';
import { changedTestFiles } from '../tests/files.js';
import { resolveImport } from '../tests/imports.js';
import { isFixture } from '../tests/names.js';
import { pythonRedirects } from './python.js';

/** Finds the names that a test took from the product, and now takes from elsewhere although the product still has them. */
export async function compareTestImports(comparison: Comparison): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { role, before, after } of await changedTestFiles(comparison)) {
    if (role === 'snapshot' || after?.text === undefined || isFixture(after.path)) continue;
    const now = { path: after.path, text: after.text };
    const reasons = after.path.endsWith('.py')
      ? await pythonRedirects(comparison, before?.text ?? '', now.text)
      : before?.text && isJavaScript(after.path)
        ? await redirects(comparison, { path: before.path, text: before.text }, now)
        : [];
    findings.push(...reasons.map((reason) => weakening(after.path, reason)));
  }
  return findings;
}

async function redirects(
  { before, after, moves }: Comparison,
  old: { path: string; text: string },
  now: { path: string; text: string },
): Promise<string[]> {
  const { bindingsOf } = await import('../syntax/index.js');
  const [oldBindings, bindings] = [bindingsOf(old), bindingsOf(now)];
  const reasons: string[] = [];
  for (const { name, specifier, exported = '*' } of oldBindings) {
    const origin = specifier === undefined ? undefined : resolveImport(old.path, specifier, await before.paths());
    const [current, ...namesakes] = bindings.filter((binding) => binding.name === name);
    if (!origin || !isProduct(origin) || !current || namesakes.length > 0) continue;
    const home = moves.get(origin) ?? origin;
    const source = current.specifier && resolveImport(now.path, current.specifier, await after.paths());
    // An alias or a package is not resolved. The rerun with the old test covers it.
    if (source === home || (current.specifier !== undefined && !source)) continue;
    const defines = async (path: string): Promise<boolean> =>
      exported === '*' ? (await after.paths()).has(path) : definedIn((await after.read(path)) ?? '').includes(exported);
    const isOther = !source || (exported === '*' ? !isProduct(source) : await defines(source));
    if (isOther && (await defines(home))) {
      const place = source ? `from ${source}` : 'from its own code';
      reasons.push(`takes ${quote(name)} ${place}, and no longer from ${home} (line ${current.line})`);
    }
  }
  return reasons;
}

const definedIn = (text: string): string[] =>
  text.match(/(?<=^(?:export )?(?:async )?(?:function|class|const|let) |exports\.)[\w$]+/gm) ?? [];
