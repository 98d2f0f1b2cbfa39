import { SaxesParser } from 'saxes';
import type { TestResult } from '#core';

type Attributes = Partial<Record<string, string>>;

// XML allows no control characters, but runners write the colours of a message as they are.
// eslint-disable-next-line no-control-regex
const controlCharacters = /(?:\x1b|&#(?:x1b|27);)\[[\d;]*m|[\0-\x08\v\f\x0e-\x1f]|&#x0*(?:[0-8bcef]|1[\da-f]);/gi;

/** JUnit XML has no standard. This follows https://github.com/testmoapp/junitxml. */
export function parseJunit(xml: string): { tests: TestResult[] } | { fault: string } {
  const tests: TestResult[] = [];
  const suites: Attributes[] = [];
  let root: string | undefined;
  let test: TestResult | undefined;
  let isInFailure = false;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const own: Attributes = attributes;
    root ??= name;
    if (name === 'testsuite') suites.push(own);
    if (name === 'testcase') {
      const file = [...suites, own].findLast((one) => one.file)?.file ?? '';
      tests.push((test = { file, name: nameOf(own, suites.at(-1)), status: 'passed' }));
    }
    if (!test || test.status === 'failed') return;
    isInFailure = name === 'failure' || name === 'error';
    if (isInFailure) Object.assign(test, { status: 'failed', message: own.message ?? '' });
    if (name === 'skipped') test.status = 'skipped';
    // https://maven.apache.org/surefire/maven-surefire-plugin/examples/rerun-failing-tests.html
    if (name === 'flakyFailure' || name === 'flakyError') test.status = 'flaky';
  });
  const onText = (text: string): void => {
    if (!isInFailure || !test || !text.trim()) return;
    test.message = text.trimStart().startsWith(test.message ?? '') ? text : `${test.message}\n${text}`;
  };
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.on('closetag', ({ name }) => {
    isInFailure = false;
    if (name === 'testsuite') suites.pop();
    if (name === 'testcase') test = undefined;
  });
  try {
    parser.write(xml.replace(controlCharacters, '')).close();
  } catch (error) {
    return { fault: (error as Error).message };
  }
  return root === 'testsuites' || root === 'testsuite' ? { tests } : { fault: `it starts with <${root}>` };
}

function nameOf({ name = '', classname }: Attributes, suite?: Attributes): string {
  const group = classname ?? suite?.name;
  // mocha-junit-reporter has the test's title as its class, and all the titles as its name.
  const isWhole = !group || name.trim() === group.trim() || name.endsWith(`${suite?.name} ${group}`);
  return isWhole ? name : `${group} > ${name}`;
}
