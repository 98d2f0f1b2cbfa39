import { expect, test } from 'vitest';
import { createMask } from '#process';
import { TaskOutputs } from './task-outputs.js';

const all = new Set(['lib:build', 'app:test:unit', 'lib:lint', 'a:test', 'b:test']);

function outputsOf(lines, env = {}) {
  const outputs = new TaskOutputs(createMask(env));
  for (const line of lines) outputs.add(line);
  return outputs;
}

test("a task's failure is whole, however much the others print", () => {
  const flood = Array.from({ length: 5000 }, () => 'a line of a passing task');
  const outputs = outputsOf([
    '> nx run lib:build  [local cache]',
    ...flood,
    '\u001b[2m> \u001b[22mnx run app:"test:unit"',
    'expected 1 to be 2',
    '> nx run lib:lint',
    ...flood,
  ]);
  expect(outputs.of('app:test:unit', all)).toBe('> nx run app:"test:unit"\nexpected 1 to be 2');
  expect(outputs.of('lib:build', all).length).toBeLessThan(17_000);
});

test('a task that printed nothing has no output, and a colour hides no secret', () => {
  const outputs = outputsOf(['> nx run a:test', '> nx run b:test', 'secret-\u001b[1mvalue-123456'], {
    API_TOKEN: 'secret-value-123456',
  });
  expect(outputs.of('a:test', all)).toBeUndefined();
  expect(outputs.of('b:test', all)).not.toContain('value-123456');
});

test('a task keeps what an Nx prints that it has started', () => {
  const outputs = outputsOf(['> nx run a:test', '> nx run a:inner', 'error TS2322', '> nx run b:test', 'fine']);
  expect(outputs.of('a:test', all)).toBe('> nx run a:test\n> nx run a:inner\nerror TS2322');
});
