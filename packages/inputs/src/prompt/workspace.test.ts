import { expect, test } from 'vitest';
import { describeWorkspace } from './workspace.js';

const node = (root, uses = [], more = {}) => ({
  root,
  targets: { test: {} },
  dependencies: uses.map((project) => ({ project })),
  ...more,
});
const shop = {
  web: node('apps/web', ['cart']),
  cart: node('libs/cart', ['money'], { packageName: '@shop/cart' }),
  money: node('libs/money', ['cart']),
  'money-extra': node('libs/money-extra'),
};
const mapOf = (nodes, project, tsconfigs = []) => describeWorkspace(new Map(Object.entries(nodes)), project, tsconfigs);

test('the map names the project, what it uses and what uses it, with roots, import names and targets', () => {
  const paths = { '@shop/money': ['money/src/index.ts'], '@shop/extra/*': ['money-extra/*'] };
  const map = mapOf({ ...shop, money: node('libs/money') }, 'cart', [
    JSON.stringify({ compilerOptions: { baseUrl: 'libs', paths } }),
  ]);
  expect(map.split('\n\n').slice(2)).toEqual([
    'This project:',
    '- `cart` in `libs/cart`. Import name: `@shop/cart`. Targets: test',
    'It uses, directly or through others:',
    '- `money` in `libs/money`. Import name: `@shop/money`. Targets: test',
    'It is used, directly or through others, by:',
    '- `web` in `apps/web`. Targets: test',
    'Other projects:',
    '- `money-extra` in `libs/money-extra`. Import name: `@shop/extra/*`. Targets: test',
  ]);
});

test('a cycle, a broken tsconfig and the order of the graph do not disturb it', () => {
  const reversed = Object.fromEntries(Object.entries(shop).reverse());
  const broken = ['', 'null', '{ "compilerOptions": { "paths": { "a": 3 } '];
  expect(mapOf(reversed, 'money', broken)).toBe(mapOf(shop, 'money'));
});

test("the loop's own targets and the atomized ones are left out", () => {
  const targets = {
    serve: {},
    'ralph-build': {},
    loop: { executor: 'nx-ralph:build' },
    'e2e-ci': { nonAtomized: 'e2e' },
    'e2e-ci--src/a.spec.ts': {},
    test: {},
    e2e: {},
  };
  expect(mapOf({ web: node('web', [], { targets }) }, 'web')).toMatch(/Targets: e2e, test, serve$/);
});

test('among 500 projects it stays short, and shows the nearest', () => {
  const targets = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`target-${index}`, {}]));
  const chain = Array.from({ length: 500 }, (_, index) => [
    `lib-${index}`,
    node(`libs/lib-${index}`, index % 250 > 0 ? [`lib-${index - 1}`] : [], { targets }),
  ]);
  const map = mapOf(Object.fromEntries(chain), 'lib-100');
  expect(map).toMatch(/uses.*\n\n- `lib-99`[^]*and 90 more[^]*by:\n\n- `lib-101`[^]*lists all 500 projects/);
  expect(map).not.toContain('Other projects');
  expect(map.length).toBeLessThan(4000);
});
