import {
  describeFlag,
  gateName,
  type GateResult,
  grouped,
  hasPassed,
  listed,
  oneLine,
  testName,
  type TestResult,
} from '#core';
import { render } from '#inputs';
import { type Evidence, flagsIn, gatesIn } from '#loop';
import { passedTests, testsIn } from './citations.js';

export const testsFile = '.nx-ralph/passed-tests.txt';

const most = { results: 100, namedForGate: 20, ofChangedFiles: 200, flags: 50, charactersOfName: 300 };

/** What the controller's checks have shown, and no more than that. */
export function gatesSection(evidence: Evidence[], changedPaths: string[]): string {
  const results = evidence.flatMap(({ gates = [], summary }) => [
    ...gates.map(describeGate),
    ...(summary ? [summary] : []),
  ]);
  const flags = flagsIn(evidence).map(describeFlag);
  return render('review-gates', {
    results: listed(results, most.results),
    tests: testsToCite(gatesIn(evidence), new Set(changedPaths)),
    flags: flags.length > 0 ? render('review-flags', { flags: listed(flags, most.flags) }) : '',
  });
}

export function listPassedTests(evidence: Evidence[]): string {
  return [...passedTests(testsIn(gatesIn(evidence)))].map((name) => `${oneLine(name)}\n`).join('');
}

function describeGate(gate: GateResult): string {
  const words = {
    passed: 'passed',
    flaky: 'failed, and passed when it was run again',
    failed: 'failed',
    'red-before': 'fails, and failed before this change too',
  };
  const { tests } = gate;
  const opening = `${gateName(gate)} ${words[gate.status]}.`;
  if (!tests) return `${opening} Only its exit code is known.`;
  const count = (isCounted: (test: TestResult) => boolean): number =>
    tests.filter((test) => test.name !== '' && isCounted(test)).length;
  const skipped = count(({ status }) => status === 'skipped');
  const ran = count(({ status }) => status !== 'skipped');
  const counts = `Tests: ${grouped(ran)} ran, ${grouped(count(hasPassed))} passed${skipped > 0 ? `, ${grouped(skipped)} skipped` : ''}.`;
  const named = tests.flatMap((test) => {
    if (test.status === 'flaky') return `Flaky: ${shown(test)}`;
    if (test.status !== 'failed') return [];
    if (test.excuse === 'quarantined') return `Fails, and is quarantined: ${shown(test)}`;
    return `${test.excuse ? 'Fails, as it did before this change' : 'Fails'}: ${shown(test)}`;
  });
  return `${opening} ${counts}\n${listed(named, most.namedForGate).replace(/^/gm, '  ')}`.trim();
}

function testsToCite(gates: GateResult[], changedPaths: Set<string>): string {
  const tests = testsIn(gates);
  if (tests.length === 0) return 'No gate has reported single tests, so leave `tests` out of your criteria.';
  const passed = passedTests(tests);
  const changed = new Set(
    tests
      .filter(({ file }) => changedPaths.has(file))
      .map((test) => `${shown(test)}${passed.has(testName(test)) ? '' : ' (did not pass)'}`),
  );
  return render('review-tests', {
    file: testsFile,
    changed:
      changed.size > 0
        ? `These are the tests in the changed files:\n\n${listed([...changed], most.ofChangedFiles)}`
        : 'No gate has reported a test in a changed file.',
  });
}

function shown(test: TestResult): string {
  return oneLine(testName(test)).slice(0, most.charactersOfName).toWellFormed();
}
