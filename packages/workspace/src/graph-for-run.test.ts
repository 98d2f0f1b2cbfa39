import { expect, test } from 'vitest';
import { graphFor, haveSameEdges } from './graph-for-run.js';

const fileOf = (targets, dependencies = {}) =>
  JSON.stringify({ nodes: { app: { data: { targets } }, lib: { data: { targets } } }, dependencies, computedAt: 1 });
const targetsAfter = (targets, request, project = 'app') =>
  JSON.parse(graphFor(fileOf(targets), { projects: ['app'], cached: [], ...request })).nodes[project].data.targets;
const cachedIn = (targets) => Object.keys(targets).filter((name) => targets[name].cache);

test('only the named targets, and what they depend on, keep their cache', () => {
  const targets = {
    build: { cache: true, dependsOn: ['^build', { target: 'codegen' }] },
    codegen: { cache: true },
    lint: { cache: false },
    test: { cache: true, dependsOn: ['unit'] },
    unit: { cache: true },
  };
  const request = { targets: ['build', 'test'], cached: ['build', 'lint'] };
  expect(cachedIn(targetsAfter(targets, request, 'lib'))).toEqual(['build', 'codegen']);
});

test('tests wait for the builds of their project and of what it uses', () => {
  const targets = { build: {}, test: { dependsOn: ['^build'] } };
  const request = { targets: ['build', 'test'], afterBuild: ['test'] };
  expect(targetsAfter(targets, request).test.dependsOn).toEqual(['^build', { target: 'build', projects: ['app'] }]);
  const both = graphFor(fileOf(targets, { app: [{ target: 'lib' }] }), {
    ...request,
    cached: [],
    projects: ['app', 'lib'],
  });
  expect(JSON.parse(both).nodes.app.data.targets.test.dependsOn[1].projects).toEqual(['app', 'lib']);
  expect(targetsAfter(targets, request, 'lib').test.dependsOn).toEqual(['^build']);
});

test('tests that the build waits for do not wait for it, and still run', () => {
  const test = { cache: true, dependsOn: ['unit'] };
  const targets = { build: { cache: true, dependsOn: ['app:test'] }, test, unit: { cache: true } };
  const request = { targets: ['build', 'test'], cached: ['build'], afterBuild: ['test'] };
  expect(targetsAfter(targets, request)).toMatchObject({ test: { ...test, cache: false }, unit: { cache: false } });
});

test('a build that may not be cached is not, although a cached linter depends on it', () => {
  const [build, after] = [{ cache: true }, { cache: true, dependsOn: ['build'] }];
  expect(cachedIn(targetsAfter({ build, lint: after, test: after }, { targets: ['test'], cached: ['lint'] }))).toEqual([
    'lint',
  ]);
});

test('two graphs have the same edges whatever their order and kind', () => {
  const using = (...edges) => fileOf({}, { app: edges.map(([target, type]) => ({ target, type })) });
  const one = using(['lib', 'static'], ['npm:a', 'static']);
  expect(haveSameEdges(one, using(['npm:a', 'dynamic'], ['lib', 'static'], ['lib', 'dynamic']))).toBe(true);
  expect(haveSameEdges(one, using(['npm:a', 'static']))).toBe(false);
});
