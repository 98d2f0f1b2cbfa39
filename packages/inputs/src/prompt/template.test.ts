import { expect, test } from 'vitest';
import { fill, ownTemplate, placeholdersIn, render } from './template.js';

test.each([
  ['a placeholder may have spaces and repeat', '{{a}} {{ a }}', { a: 'x' }, 'x x'],
  ['a value stays text', '{{a}} {{b}}', { a: '{{b}} $& $1', b: 'y' }, '{{b}} $& $1 y'],
  ['an unknown placeholder stays', '{{ user }} {{constructor}}', {}, '{{ user }} {{constructor}}'],
  ['an empty section takes its line along', 'a\n\n{{b}}\n\n{{b}}\n\nc', { b: '' }, 'a\n\nc'],
  ['it does so with CRLF too', 'a\r\n\r\n{{b}}\r\n\r\nc', { b: '' }, 'a\r\n\r\nc'],
  ['an empty value inside a line leaves the line', 'a {{b}}\nc', { b: '' }, 'a \nc'],
])('%s', (_, template, values, expected) => {
  expect(fill(template, values)).toBe(expected);
});

test('the default prompt has a place for every section', () => {
  expect(placeholdersIn(ownTemplate('build'))).toEqual(
    expect.arrayContaining(['task', 'verify', 'red', 'retry', 'agents', 'learnings', 'specs', 'rules', 'workspace']),
  );
});

test.each(['guard', 'gate', 'cut-off', 'conflict', 'question'])('a retry after a %s passes on its detail', (kind) => {
  const text = render(`retry-${kind}`, { detail: 'THE DETAIL' });
  expect(text).toContain('THE DETAIL');
  expect(placeholdersIn(text)).toEqual([]);
});
