import { expect, test } from 'vitest';
import { tellingLines } from './telling-lines.js';

test.each([
  ['TAP', ['ok 1 - adds', '*not ok 2 - totals', '  error: |-', "  name: 'AssertionError'"]],
  ["Node's own reporter", ['*✖ totals (1ms)', '✖ failing tests:', '*AssertionError [ERR_ASSERTION]: 7 !== 3']],
  ['Vitest', ['RUN v4', '*FAIL cart.test.ts > totals', '*TypeError: total is not a function', '    at Error (a.js:1)']],
  ['tsc', ['> nx run app:typecheck', "*cart.ts(3,1): error TS2304: Cannot find name 'sum'."]],
  ['a command that names no cause', ['Checking', '0 errors']],
])('the cause of a failure is picked from the output of %s', (_, lines) => {
  const gate = { status: 'failed', required: true, output: lines.map((line) => line.replace('*', '  ')).join('\n') };
  const marked = lines.flatMap((line) => (line.startsWith('*') ? line.slice(1) : []));
  expect(tellingLines({ attempts: [{ gates: [gate] }] })).toEqual(marked);
});
