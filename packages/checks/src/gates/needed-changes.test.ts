import { expect, test } from 'vitest';
import { neededChanges } from './needed-changes.js';

const side = (path, oid) => path && { path, oid };
const edited = (path, to = path) => ({ before: side(path, 'old'), after: side(to, 'new') });
const moved = (path, to) => ({ before: side(path, 'same'), after: side(to, 'same') });
const added = (path) => ({ after: side(path, 'new') });

function blame(changes, ...failingFiles) {
  const putBack = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const tests = failingFiles.map((file) => ({ file, name: 'x', status: 'failed' }));
  return neededChanges(changes, putBack, [{ tests }]).map(({ path, reason }) => `${path} ${reason}`);
}

test('a test that has only moved, or is new, is not said to be why the gates pass', () => {
  expect(blame([moved('a.test.js', 'b.test.js'), added('c.test.js'), edited('d.test.js')])).toEqual([
    'd.test.js was changed, and the gates pass only with that change',
  ]);
});

test('of several changed tests, those whose old cases failed are named, each once and where it is now', () => {
  expect(blame([edited('a.test.js', 'b.test.js'), edited('c.test.js')], 'a.test.js')).toEqual([
    'b.test.js was moved from a.test.js and changed, and the gates pass only with that change',
  ]);
});

test('where the cause cannot be told, no single file is said to be it', () => {
  expect(blame([edited('a.test.js'), edited('fixtures/a.json')], 'a.test.js')).toEqual([
    'a.test.js was changed, and is one of 2 files without whose changes the gates fail',
    'fixtures/a.json was changed, and is one of 2 files without whose changes the gates fail',
  ]);
});

test('a move stays contested if nothing else can be the cause', () => {
  expect(blame([moved('a.test.js', 'b.test.js')])).toEqual([
    'b.test.js was moved from a.test.js, and the gates pass only with that change',
  ]);
});
