import { posix } from 'node:path';
import type { Invocation } from '#guards';

/** `static` only reads the code. `build` may leave files that tests need. */
export type Kind = 'tests' | 'unknown' | 'build' | 'static';

const runner =
  /^((pnpm|yarn) )?(vitest|jest|mocha|ava|pytest|tox|bats|rspec|phpunit|playwright test|cypress run)( |$)|^(node|tsx) (\S+ )*--test( |$)|^python\S* -m (pytest|unittest)|^(go|cargo|dotnet|deno|bun|mix|dart|flutter|swift) test|^(mvnw?|gradlew?) .*\b(test|verify|check)\b|^nx .*(?<![\w-])(test|e2e)\b/;
const staticWords =
  /(^|[^a-z])(\w*lint|type-?check|check-?types|format|fmt|prettier|biome|ruff|mypy|pyright|flake8|vet|clippy)($|[^a-z])|--noEmit|^node (--check|-c) /i;
const buildWords = /(^|[^a-z])(build|compile|bundle|tsc)($|[^a-z])/i;
const testWords = /(^|[^a-z])(tests?|specs?|unit|integration|e2e|vitest|jest)($|[^a-z])/i;

/** What a layer is for: by the programs that it starts, else by its name. */
export function kindOf(name: string, invocations: Invocation[]): Kind {
  const steps = invocations.filter(({ program }) => !/^(|cd|set|echo|export|(ba|z)?sh|npm|make)$/.test(program));
  const lines = steps.map(({ program, args }) => [posix.basename(program), ...args].join(' '));
  if (lines.some((line) => runner.test(line))) return 'tests';
  if (testWords.test(name) && /\b(and|then)\b|[+&]/.test(name)) return 'tests';
  const named = kindByWords(name);
  if (named !== 'unknown') return named;
  if (testWords.test(name)) return 'tests';
  // A folder among the arguments, as in `node check.mjs src/format`, says nothing of the program.
  const kinds = lines.map((line) => kindByWords(line.replace(/ \S*[/.]\S*/g, ' ')));
  if (kinds.length === 0 || kinds.includes('unknown')) return 'unknown';
  return kinds.includes('build') ? 'build' : 'static';
}

function kindByWords(text: string): Kind {
  return staticWords.test(text) ? 'static' : buildWords.test(text) ? 'build' : 'unknown';
}
