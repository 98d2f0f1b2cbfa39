import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refName } from './refs.js';

const awkward = [
  '',
  '.',
  '..',
  '/',
  'a/b',
  'a.lock',
  '@',
  '@{u}',
  '-x',
  'a b',
  'a\nb',
  '\0',
  '*?[~^:\\',
  '支払い',
  '-',
];

test('plain names stay readable', () => {
  expect(refName('app', 'US-001', '2026_1')).toBe('refs/ralph/app/US-001/2026_1');
});

test('git accepts the name for any text', () => {
  const texts = [
    ...awkward,
    'x'.repeat(5000),
    ...fc.sample(fc.string({ unit: 'binary-ascii' }), { seed: 8, numRuns: 60 }),
  ];
  const refused = texts.filter((text) => spawnSync('git', ['check-ref-format', refName(text, text)]).status !== 0);
  expect(refused).toEqual([]);
});

test('different texts get different names, each one level deep and short enough for a file name', () => {
  const texts = [...awkward, 'a-b', 'x', `${'x'.repeat(300)}1`, `${'x'.repeat(300)}2`];
  const names = texts.map((text) => refName(text));
  expect(new Set(names).size).toBe(texts.length);
  expect(names.filter((name) => !/^refs\/ralph\/[\w-]{1,60}$/.test(name))).toEqual([]);
});

test.each(['aux', 'CON', 'com1'])('%s, which Windows allows no file to be called, gets a suffix', (name) => {
  expect(refName(name)).toMatch(new RegExp(`/${name}-\\w+$`));
});
