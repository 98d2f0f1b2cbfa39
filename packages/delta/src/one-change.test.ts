import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { createWorkspace } from './code/typescript/workspace.test-support.js';
import { compareModels, readContext, toDelta } from './index.js';
import { arbitraryCase, changes } from './one-change/cases.test-support.js';
import { codeStyles } from './one-change/code-styles.test-support.js';
import { specStyles, typeText } from './one-change/spec-styles.test-support.js';

const seed = Number(process.env.TEST_SEED ?? 1);

// Loading the libraries' typings takes seconds, so every case goes into one comparison, and none is shrunk.
// An odd seed takes one half of the combinations and an even seed the other. Each half holds every pair.
const plans = Object.values(codeStyles).flatMap((codeStyle, row) =>
  Object.values(specStyles).flatMap((specStyle, column) =>
    changes.filter((_, at) => (row + column + at + seed) % 2 === 0).map((change) => ({ codeStyle, specStyle, change })),
  ),
);
const batch = fc.tuple(...plans.map(({ change, codeStyle }, serial) => arbitraryCase(serial, change, codeStyle)));
const cases = fc.sample(batch, { seed, numRuns: 1, unbiased: true })[0].map((one, at) => ({ ...plans[at], ...one }));

const files = Object.fromEntries(
  Object.values(codeStyles).map((style) => {
    const models = cases.filter(({ codeStyle, code }) => codeStyle === style && code).map(({ code }) => code);
    return [style.file, [style.header, ...models.map(style.print), ''].join('\n')];
  }),
);

let found;

beforeAll(async () => {
  const contexts = await Promise.all(
    Object.values(specStyles).map((style) =>
      readContext(style.file, Buffer.from(style.print(cases.filter(({ specStyle }) => specStyle === style)))),
    ),
  );
  const spec = {
    ...contexts[0],
    models: contexts.flatMap(({ models }) => models),
    glossary: contexts.flatMap(({ glossary }) => glossary),
  };
  const workspace = await createWorkspace(files, { libraries: true });
  try {
    const delta = toDelta(await compareModels(spec, { root: workspace.root, tiers: [Object.keys(files)] }));
    found = new Map(delta.models.map((model) => [model.name, model]));
  } finally {
    workspace.remove();
  }
});

describe.each(Object.keys(codeStyles))(`with seed ${seed}, code written with %s`, (codeName) => {
  test.each(Object.keys(specStyles))('shows its one change and no other against %s', (specName) => {
    const own = cases.filter((one) => one.codeStyle === codeStyles[codeName] && one.specStyle === specStyles[specName]);
    expect(own).toHaveLength(changes.length / 2);
    for (const one of own) {
      const shown = [one.change, JSON.stringify(one.spec), one.code && one.codeStyle.print(one.code)].join('\n');
      expect.soft(found.get(one.spec.name), shown).toEqual(expectedEntry(one));
    }
  });
});

function expectedEntry(one) {
  const { change, spec, code, codeStyle, term } = one;
  const entry = { name: spec.name, missingFields: [], extraFields: [], renamedFields: [], changedFields: [] };
  if (!code) return { ...entry, status: 'missing' };
  const declaration = new RegExp(String.raw`\b(interface|type|class|const|model) ${code.name}\b`);
  const line = files[codeStyle.file].split('\n').findIndex((text) => declaration.test(text)) + 1;
  const drift = expectedDrift(one);
  return {
    ...entry,
    ...drift,
    status: drift ? 'drift' : 'match',
    code: { name: code.name, file: codeStyle.file, line },
    rename:
      change === 'model renamed' ? { spec: spec.name, code: code.name, by: term ? 'glossary' : 'fields' } : undefined,
  };
}

function expectedDrift({ change, field: { spec, code }, specStyle: { isUntyped } }) {
  const changed = (describe, aspect) => ({
    changedFields: [{ name: spec.name, spec: describe(spec), code: describe(code), aspect }],
  });
  switch (change) {
    case 'field missing':
      return { missingFields: [spec.name] };
    case 'field extra':
      return { extraFields: [code.name] };
    case 'field renamed':
      return { renamedFields: [{ spec: spec.name, code: code.name }] };
    case 'type':
      return isUntyped ? undefined : changed(typeText);
    case 'optional':
      return isUntyped && spec.presence === 'required' ? undefined : changed(({ presence }) => presence, change);
    case 'nullable':
      return isUntyped ? undefined : changed(({ presence }) => (presence === change ? change : 'not null'), change);
    default:
      return undefined;
  }
}
