import { expect, test } from 'vitest';
import { edit, put } from './guarantees/judged-shop.js';
import { exits, leanShop, story } from './support/fixture.js';
import { says, scriptedReviewer, verdict } from './support/reviewer.js';
import { addPytest, addTestRunners } from './support/test-runners.js';

function script(command, source, uses) {
  return {
    command,
    files: { 'package.json': {} },
    sourceFile: (name) => `${name}.js`,
    testFile: (name) => `${name}.test.js`,
    source,
    suite: (module, title, value) =>
      `${uses(module)}\ntest('${title}', () => expect(${module}.value).toEqual(${value}));`,
    table: `${uses('rates')}\ntest.each(rates.value)('rate %i', (rate) => expect(rate).toBeGreaterThan(0));`,
    lastRow: 'rate 19',
  };
}

const runners = {
  Vitest: script(
    'vitest run --globals',
    (value) => `export const value = ${value};`,
    (name) => `import * as ${name} from './${name}.js';`,
  ),
  Jest: script(
    'jest',
    (value) => `exports.value = ${value};`,
    (name) => `const ${name} = require('./${name}.js');`,
  ),
  pytest: {
    command: 'PYTHONDONTWRITEBYTECODE=1 pytest -p no:cacheprovider',
    files: {},
    sourceFile: (name) => `${name}.py`,
    testFile: (name) => `test_${name}.py`,
    source: (value) => `value = ${value}`,
    suite: (module, title, value) => `import ${module}\n\ndef ${title}():\n    assert ${module}.value == ${value}`,
    table:
      "import pytest\nimport rates\n\n@pytest.mark.parametrize('rate', rates.value)\ndef test_rate(rate):\n    assert rate > 0",
    lastRow: 'test_rate[19]',
  },
};

test.for(Object.entries(runners))(
  'with %s, a build names what fails, what is lost, what a reviewer has found and what proves a task',
  async ([name, { command, files, source, suite, table, lastRow, ...runner }], context) => {
    const inShop = (file) => `apps/app/shop/${file}`;
    const [sourceOf, testOf] = [runner.sourceFile, runner.testFile].map((fileOf) => (one) => inShop(fileOf(one)));
    const offered = { path: testOf('found'), content: `${suite('fee', 'test_found', 3)}\n` };
    const finding = { step: 'tests', blocking: true, behaviour: true, problem: 'The fee is wrong.', test: offered };
    const contested = [{ path: testOf('rates'), approved: false, reason: 'Both rates still hold.' }];
    const reviewer = scriptedReviewer({
      TAX: says(verdict({ criteria: [{ number: 1, met: true, evidence: 'It is 20.', tests: ['test_tax'] }] })),
      FEE: [says(verdict({ verdict: 'request-changes', findings: [finding] })), says(verdict())],
      LOSE: says(verdict({ verdict: 'request-changes', contested })),
    });
    const ws = leanShop({
      tasks: ['TAX', 'RENAME', 'FEE', 'LOSE'].map((id) => story(id)),
      config: {
        attempts: 2,
        finalProof: false,
        review: { agent: reviewer.agent, rounds: 2 },
        verify: [{ name: 'test', command: `cd apps/app/shop && ${command}` }],
      },
      files: {
        ...Object.fromEntries(Object.entries(files).map(([file, content]) => [inShop(file), content])),
        [sourceOf('rates')]: source('[7, 19]'),
        [testOf('rates')]: table,
      },
      scripts: {
        TAX: [
          `${put(sourceOf('tax'), source(2))}; ${put(testOf('tax'), suite('tax', 'test_tax', 20))}`,
          put(sourceOf('tax'), source(20)),
        ],
        RENAME: `git mv ${testOf('tax')} ${testOf('vat')}; ${edit(testOf('vat'), 'test_tax', 'test_vat')}`,
        FEE: [put(sourceOf('fee'), source(30)), put(sourceOf('fee'), source(3))],
        LOSE: put(sourceOf('rates'), source('[7]')),
      },
    });
    if (name === 'pytest') context.skip(!addPytest(ws), 'pytest is not installed');
    else await addTestRunners(ws);

    await exits(1, ws.build());
    const [tax, rename, fee, lose] = ws.report().tasks;
    const taxTest = `${testOf('tax')} > test_tax`;
    expect(tax.attempts[0].summary).toBe(`app:test failed: ${taxTest}.`);
    expect(tax.evidence).toMatchObject({ grade: 'proven', provenBy: [taxTest], tests: 3 });
    expect(tax.reviews[0].criteria[0].tests).toEqual([taxTest]);
    expect(rename.evidence).toMatchObject({ grade: 'reviewed', contested: [] });
    expect(fee.reviews[0].findings).toMatchObject([{ test: offered.path, reproduced: true }]);
    expect(fee.evidence.provenBy).toEqual([`${offered.path} > test_found`]);
    expect(reviewer.calls('LOSE')[0].prompt).toContain(`ran before and no longer runs: "${lastRow}"`);
    expect(lose.state).toBe('failed');
  },
);
