import { expect, test } from 'vitest';
import { gateRejection } from './gate-result.js';

test('gates that print the same are told once, and those that differ each', () => {
  const failed = (layer, printed) => ({ project: 'app', layer, output: `\`${layer}\` failed.${printed}` });
  const gates = [failed('build', '\nTS1'), failed('test', '\nTS1'), failed('a', ''), failed('b', '')];
  expect(gateRejection(gates).detail.split('\n\n').slice(1)).toEqual([
    '`build` failed.\nTS1',
    '`a` failed.',
    '`b` failed.',
  ]);
});
