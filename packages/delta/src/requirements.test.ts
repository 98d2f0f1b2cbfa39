import { expect, test } from 'vitest';
import { compareModels, newDrift, unmet } from './index.js';
import { contextOf, scopeWith } from './project.test-support.js';

const begun = 'interface TripDto { origin: string; seats: string }';

test.each([
  ['adds a field', 'interface TripDto { origin: string; seats: string; price: number }', []],
  ['is wrong only where it was wrong before', 'interface TripDto { origin: string; price: string }', []],
  ['gets a new declaration with a better name', `${begun}\ninterface Trip { price: number }`, []],
  ['drops a field', 'interface TripDto { seats: string }', ['a.ts:1 TripDto lacks the field origin.']],
  ['retypes a field', 'interface TripDto { origin: 1 }', ['a.ts:1 TripDto.origin is 1, but the spec says string.']],
  ['is removed', '', ['Trip is not in the code. It needs origin, seats, price.']],
])('a half-built model that %s is blamed for what was right before, and no more', async (_, code, expected) => {
  const spec = await contextOf({ models: { Trip: { origin: 'string', seats: 'number', price: 'number' } } });
  const verdictsOf = (text) => compareModels(spec, scopeWith({ 'a.ts': text }));
  expect(newDrift(spec, await verdictsOf(begun), await verdictsOf(code), [])).toEqual(expected);
});

test('a dotted requirement is met by the inline object that holds it', async () => {
  const spec = await contextOf({ models: { User: { id: 'string', home: { zip: 'string' } } } });
  const requirement = { model: 'User', fields: ['home.zip'], exact: false };
  const lacking = async (text) => unmet(spec, await compareModels(spec, scopeWith({ 'a.ts': text })), requirement);
  expect(await lacking('interface User { home: { zip: string } }')).toEqual([]);
  expect(await lacking('interface User { home: { city: string } }')).toEqual(['a.ts:1 User lacks the field home.zip.']);
});
