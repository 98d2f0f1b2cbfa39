import { type GateResult, hasPassed, testName } from '#core';
import type { QaGate } from './qa-report.generated.js';

const mostFailures = 20;

/** A gate as the reports keep it: its tests are counted, and only those that have failed are named. */
export function gateRecord({ tests, ...gate }: GateResult): QaGate {
  if (!tests) return gate;
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const failures = tests
    .filter(({ status }) => status === 'failed' || status === 'flaky')
    .map(({ status, excuse, message, ...test }) => ({
      name: testName(test),
      status: status === 'flaky' ? status : (excuse ?? ('failed' as const)),
      message,
    }))
    .sort((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'));
  return {
    ...gate,
    tests: {
      passed: tests.filter(hasPassed).length,
      failed: count('failed'),
      skipped: count('skipped'),
      failures: failures.slice(0, mostFailures),
    },
  };
}
