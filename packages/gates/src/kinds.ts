import { posix } from 'node:path';
import type { Layer } from '#config';
import { type Invocation, invocationOf, parseShell } from '#guards';
import type { LayerCheck } from '#project';

/** `static` only reads the code. `build` may leave files that tests need. */
export type Kind = 'tests' | 'unknown' | 'build' | 'static';

const runner =
  /^((pnpm|yarn) )?(vitest|jest|mocha|ava|pytest|tox|bats|rspec|phpunit|playwright test|cypress run)( |$)|^(node|tsx) (\S+ )*--test( |$)|^python\S* -m (pytest|unittest)|^(go|cargo|dotnet|deno|bun|mix|dart|flutter|swift) test|^(mvnw?|gradlew?) .*\b(test|verify|check)\b|^nx .*(?<![\w-])(test|e2e)\b/;
const staticWords =
  /(^|[^a-z])(\w*lint|type-?check|check-?types|format|fmt|prettier|biome|ruff|mypy|pyright|flake8|vet|clippy)($|[^a-z])|--noEmit|^node (--check|-c) /i;
const buildWords = /(^|[^a-z])(build|compile|bundle|tsc)($|[^a-z])/i;
const testWords = /(^|[^a-z])(tests?|specs?|unit|integration|e2e|vitest|jest)($|[^a-z])/i;

/** The targets that are known to run no tests. */
export const staticTargets = ['build', 'lint', 'typecheck'];

export function isStatic({ target = '' }: Layer): boolean {
  return staticTargets.includes(target);
}

/** What a check is for, as far as its own commands and its name tell. */
export function kindOfCheck({ layer: { name, target, command }, projects, graph, expected }: LayerCheck): Kind {
  const commands =
    target === undefined ? [{ command }] : projects.flatMap((one) => graph?.get(one)?.targets[target]?.commands ?? []);
  const invocations = commands.flatMap((one) => parseShell(one.command)).map(({ words }) => invocationOf(words));
  // What these start is not looked up here, so their words must tell.
  const steps = invocations.map((one) =>
    /^((ba|z)?sh|npm|make)$/.test(one.program) ? { ...one, program: 'script' } : one,
  );
  return kindOf(target ?? (name === command || expected ? '' : name), steps);
}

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
