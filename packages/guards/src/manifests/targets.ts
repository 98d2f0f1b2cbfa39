import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { extendsArguments, isHarmlessVariable } from '../commands/arguments.js';
import { extendsCommand, isPlaceholder } from '../commands/extends.js';
import { blocksOf } from '../config/read.js';
import { compareSettings } from '../config/rules.js';
import { survivorsFor } from '../config/survivors.js';
import { quote } from '../finding.js';
import { isRecord, listOf, parseJson, recordAt, stringsOf, valueAt, type JsonPath } from '../json.js';
import { globMatcher } from '../paths.js';
import { narrowedInputs } from './inputs.js';
import type { Manifest, PartFindings } from './part.js';

const homes: Record<string, JsonPath> = {
  'project.json': ['targets'],
  'package.json': ['nx', 'targets'],
  'nx.json': ['targetDefaults'],
};

// The options of a build or a generator say what to make, which new code may change.
const buildsSomething =
  /^(build|bundle|compile|package|generate|codegen)\b|:(tsc|swc|esbuild|rollup|webpack|rspack|build|package|application|browser)$/;

export async function gateTargets(manifest: Manifest): Promise<PartFindings[]> {
  const home = homes[manifest.name] ?? [];
  const [old, now] = [recordAt(manifest.before, ...home), recordAt(manifest.after, ...home)];
  const isGate = (key: string) => manifest.comparison.gates.targets.some((target) => globMatcher(key)(target));
  const isByExecutor = (key: string) =>
    manifest.name === 'nx.json' && /\/.*(jest|test|lint|playwright|cypress).*:|\/.*:(test|lint)|^nx:run-/.test(key);
  const changed = Object.keys({ ...old, ...now }).filter(
    (key) => (isGate(key) || isByExecutor(key)) && !isDeepStrictEqual(old[key], now[key]),
  );

  const findings: PartFindings[] = [];
  for (const key of changed) {
    const path = [...home, key];
    if (old[key] === undefined) {
      // One that says what to run is a new target. One that does not adjusts a target that is defined elsewhere.
      if (manifest.name !== 'nx.json' && runnerOf(now[key])) continue;
      if (isByExecutor(key)) {
        // Generators add these for new projects, with `passWithNoTests` at most. The executor may have old users too.
        if (Object.keys(optionsOf(now[key])).some((name) => name !== 'passWithNoTests'))
          findings.push({ reasons: [], restore: [path] });
        continue;
      }
    }
    if (now[key] === undefined && runnerOf(old[key])) {
      findings.push({ reasons: [`removes the target "${key}", which a gate runs`], restore: [path] });
      continue;
    }
    const current = await withDefaults(manifest, key, old[key], now[key]);
    const narrowed = [
      ...lostDependencies(old[key], current),
      ...(await narrowedInputs(manifest, valueAt(old, key, 'inputs'), valueAt(now, key, 'inputs'))),
    ];
    const reasons = [...(await changedRun(manifest, key, old[key], current)), ...narrowed].map(
      (reason) => `${reason} in the target "${key}"`,
    );
    const runsDifferently = !isDeepStrictEqual(runOf(key, old[key]), runOf(key, now[key])) && !isStandIn(old[key]);
    findings.push({ reasons, restore: reasons.length > 0 || runsDifferently ? [path] : [] });
  }
  return findings;
}

/** The new target, with what it no longer says itself taken from the defaults in nx.json. */
async function withDefaults({ name, comparison }: Manifest, key: string, old: unknown, now: unknown): Promise<unknown> {
  if (name === 'nx.json' || !isRecord(old) || !isRecord(now)) return now;
  const defaults = recordAt(parseJson(await comparison.after.read('nx.json')), 'targetDefaults');
  const inherited = { ...recordAt(defaults, key), ...recordAt(defaults, stringsOf(now.executor).join()) };
  const left = Object.entries(inherited).filter(([part]) => part in old && !(part === 'executor' && runnerOf(now)));
  return { ...Object.fromEntries(left), ...now };
}

const optionsOf = (target: unknown): Record<string, unknown> => ({
  ...recordAt(target, 'options'),
  ...recordAt(target, 'configurations', stringsOf(valueAt(target, 'defaultConfiguration'))[0] ?? ''),
});

function commandsOf(target: unknown): string[] {
  const { command = valueAt(target, 'command'), commands, script } = optionsOf(target);
  const listed = listOf(commands).map((entry) => valueAt(entry, 'command') ?? entry);
  return stringsOf([command, ...listed, ...stringsOf(script).map((name) => `npm run ${name}`)]);
}

const runnerOf = (target: unknown): string | undefined =>
  commandsOf(target).length > 0 ? 'nx:run-commands' : stringsOf(valueAt(target, 'executor')).map(currentName)[0];

/** Nx's migrations rename executors. */
export const currentName = (executor: string): string =>
  executor
    .replace(/^@nrwl\//, '@nx/')
    .replace('@nx/linter:eslint', '@nx/eslint:lint')
    .replace('@nx/vite:test', '@nx/vitest:test');

const isStandIn = (target: unknown): boolean =>
  runnerOf(target) === 'nx:noop' || (commandsOf(target).length > 0 && commandsOf(target).every(isPlaceholder));

function runOf(key: string, target: unknown): unknown {
  const options = Object.entries(optionsOf(target)).filter(
    ([name]) => !/^(commands?|script|color|reportsDirectory)$/.test(name),
  );
  const isBuild = buildsSomething.test(key) || buildsSomething.test(runnerOf(target) ?? '');
  return [runnerOf(target), commandsOf(target), isBuild ? {} : Object.fromEntries(options)];
}

async function changedRun(manifest: Manifest, key: string, old: unknown, now: unknown): Promise<string[]> {
  if (isStandIn(old) && !isStandIn(now)) return [];
  const [runner, newRunner] = [runnerOf(old), runnerOf(now)];
  if (runner && runner !== newRunner) return [`changes the executor from ${runner} to ${newRunner ?? 'none'}`];
  if (!runner && isStandIn(now)) return ['runs nothing'];

  const commands = commandsOf(now);
  const reasons = commandsOf(old)
    .filter(
      (command) =>
        !commands.some((other) => extendsCommand(command, other)) &&
        !extendsCommand(command, commands.map((other) => `(${other})`).join(' && ')),
    )
    .map((command) =>
      commands.length > 1
        ? `no longer runs ${quote(command)} as it did`
        : `changes ${quote(command)} to ${quote(commands.join())}`,
    );

  const [before, after] = [optionsOf(old), optionsOf(now)];
  const differs = (name: string) => !isDeepStrictEqual(before[name], after[name]);
  const wordsOf = (args: unknown) =>
    stringsOf(args).flatMap((text) => text.replace(/['"]/g, '').split(/\s+/).filter(Boolean));
  const stemOf = (path: unknown) =>
    stringsOf(path)
      .map((text) => text.replace('{projectRoot}', manifest.folder).replace(/\.\w+$|\/$/, ''))
      .join();
  const changed = [
    ...['cwd', 'config', 'configFile', 'jestConfig'].filter(
      (name) =>
        (name === 'cwd' ? runner : before[name] && after[name]) &&
        !buildsSomething.test(key) &&
        posix.normalize(stemOf(before[name])) !== posix.normalize(stemOf(after[name])),
    ),
    ...(extendsArguments('', wordsOf(before.args), wordsOf(after.args)) ? [] : ['args']),
    ...['force', 'quiet', 'readyWhen'].filter((name) => after[name] && differs(name)),
    ...(Number(after.maxWarnings ?? Infinity) > Number(before.maxWarnings ?? Infinity) ? ['maxWarnings'] : []),
    ...Object.entries(recordAt(after, 'env')).flatMap(([name, value]) =>
      value === valueAt(before, 'env', name) || isHarmlessVariable(name, String(value)) ? [] : [`env.${name}`],
    ),
  ];
  reasons.push(...changed.map((name) => `changes the option ${name}`));

  const tool = {
    checks: /test|e2e|jest/.test(`${key} ${runner}`) ? 'tests' : 'code',
    language: /./,
    reports: !/e2e/.test(key),
  } as const;
  const survivors = await survivorsFor(manifest.comparison, tool, manifest.folder, manifest.newFolder);
  const checked = buildsSomething.test(key) ? [] : survivors.checked;
  return [
    ...reasons,
    ...(await compareSettings({ ...survivors, checked, before: blocksOf(before), after: blocksOf(after) })),
  ];
}

function lostDependencies(old: unknown, now: unknown): string[] {
  const namesOf = (target: unknown) =>
    listOf(valueAt(target, 'dependsOn')).flatMap((entry) =>
      stringsOf(valueAt(entry, 'target') ?? entry).map((name) => (valueAt(entry, 'dependencies') ? `^${name}` : name)),
    );
  const kept = namesOf(now);
  return namesOf(old).flatMap((name) => (kept.includes(name) ? [] : [`drops "${name}" from dependsOn`]));
}
