import { expect, test } from 'vitest';
import { comparing } from './comparing.test-support.js';
import { withoutSupport } from './support.js';

const codeIn = (files) => withoutSupport(comparing({}, files), Object.keys(files));
const code = { 'libs/ship/src/index.ts': 'export const ship = 1;' };
const helper = { 'libs/ship/src/testing/parcels.ts': 'export const parcel = {};' };

test("what a new project's Jest needs to start is no code, but what it maps or covers is", async () => {
  const config = String.raw`module.exports = {
    resolver: '<rootDir>/../../tools/resolve.js',
    testEnvironment: './dom.js',
    transform: { '^.+\\.ts$': ['@swc/jest', {}], '\\.sql$': '<rootDir>/sql.js' },
    moduleNameMapper: { '\\.(svg|css)$': '<rootDir>/blank.js', '^@acme/ship$': '<rootDir>/src/index.ts' },
    collectCoverageFrom: ['./src/index.ts'],
  };`;
  const needed = ['.spec.swcrc', 'dom.js', 'sql.js', 'blank.js'].map((name) => [`libs/ship/${name}`, '']);
  const files = { ...Object.fromEntries(needed), 'tools/resolve.js': '', 'libs/ship/jest.config.cts': config };
  expect(await codeIn({ ...files, ...code })).toEqual(Object.keys(code));
});

test('a helper in a testing folder is no code', async () => {
  expect(await codeIn({ ...code, ...helper })).toEqual(Object.keys(code));
});

test.each([
  ['the attempt has no other', { 'README.md': '', ...helper }],
  ['other code imports it', { 'libs/ship/src/index.ts': "export * from './testing/parcels';", ...helper }],
])('a testing folder is code where %s', async (_, files) => {
  expect(await codeIn(files)).toEqual(Object.keys(files));
});
