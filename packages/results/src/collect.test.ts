import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testName } from '#core';
import { collectResults } from './collect.js';

const graph = new Map(['app', 'lib'].map((name) => [name, { root: `packages/${name}`, targets: {} }]));

function workspace() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'nx-ralph-results-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const root = join(folder, 'shop');
  const warnings = [];
  const write = (path, text) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
    return join(root, path);
  };
  write('nx.json', '{}');
  const collect = (request) => {
    const collector = collectResults({
      place: { cwd: root, env: {}, sandbox: { read: [], write: [], hide: [] } },
      graph,
      projects: ['app'],
      runId: 'abcdef',
      clean: (text) => text,
      warn: (text) => warnings.push(text),
      ...request,
    });
    onTestFinished(() => collector.close());
    return collector;
  };
  return { root, warnings, write, collect };
}

async function listed(collector) {
  const line = (test) => `${test.status} ${testName(test)}`;
  return Object.fromEntries([...(await collector.read())].map(([project, tests]) => [project, tests.map(line).sort()]));
}

describe('JUnit files', () => {
  const report = (name, more = '') => `<testsuite><testcase name="${name}" ${more}/></testsuite>`;

  test.for([
    ['{workspaceRoot}/reports/{projectName}/*.xml', 'reports'],
    ['reports/**/*.xml', 'reports/packages'],
  ])('go to their own project with the glob %s', async ([results, folder]) => {
    const { write, collect } = workspace();
    const collector = collect({ results, target: 'test', projects: ['app', 'lib'] });
    for (const name of ['app', 'lib']) write(`${folder}/${name}/r.xml`, report(`of ${name}`));
    expect(await listed(collector)).toEqual({ app: ['passed of app'], lib: ['passed of lib'] });
  });

  test('that were not written give a warning', async () => {
    const { collect, warnings } = workspace();
    expect(await listed(collect({ results: 'reprots/*.xml' }))).toEqual({});
    expect(warnings).toEqual([expect.stringContaining("no file that matches results: 'reprots/*.xml'")]);
  });

  test.for([
    [
      'mocha-xunit',
      [
        'failed test/cart.js > cart > rounds',
        'passed test/cart.js > cart > adds',
        'skipped test/cart.js > cart > later',
      ],
      '1 is not 2',
    ],
    [
      'mocha-junit-reporter',
      ['failed test/cart.js > cart rounds', 'passed test/cart.js > cart adds', 'skipped test/cart.js > cart later'],
      '1 is not 2',
    ],
    [
      'gotestsum',
      [
        'failed example.com/shop > TestRounds',
        'passed example.com/shop > TestAdds',
        'passed example.com/shop > TestAdds/empty',
        'skipped example.com/shop > TestLater',
      ],
      'cart_test.go:4: 1 is not 2',
    ],
    [
      'surefire',
      [
        'failed shop.CartTest > rounds',
        'flaky shop.CartTest > settles',
        'passed shop.CartTest > adds',
        'skipped shop.CartTest > later',
      ],
      'expected:<2> but was:<1>',
    ],
    [
      'gradle',
      [
        'failed shop.CartTest > rounds',
        'failed shop.CartTest > settles',
        'passed shop.CartTest > adds',
        'skipped shop.CartTest > later',
      ],
      'expected:<2> but was:<1>',
    ],
    [
      'pytest',
      [
        'failed test_cart.TestCart > test_rounds',
        'passed test_cart.TestCart > test_adds',
        'skipped test_cart.TestCart > test_later',
      ],
      'assert 1 == 2',
    ],
  ])('reads what %s writes', async ([runner, tests, message]) => {
    const ws = workspace();
    const collector = ws.collect({ results: '*.xml' });
    const xml = fs.readFileSync(join(import.meta.dirname, `recorded/${runner}.xml`), 'utf8');
    ws.write('report.xml', xml.replaceAll('/shop/test', `${ws.root}/test`));
    expect(await listed(collector)).toEqual({ app: tests });
    expect((await collector.read()).get('app').find((test) => test.message).message).toContain(message);
  });

  test('count only if the run has written them', async () => {
    const ws = workspace();
    ws.write('stale.xml', report('stale'));
    fs.utimesSync(ws.write('again.xml', report('again')), 1, 1);
    const collector = ws.collect({ results: '*.xml' });
    expect(await listed(collector)).toEqual({});
    ws.write('again.xml', report('again'));
    expect(await listed(collector)).toEqual({ app: ['passed again'] });
  });

  test.for(['{projectRoot}/out/*.xml', '**/out/*.xml'])('go to their projects with %s', async (results) => {
    const ws = workspace();
    const collector = ws.collect({ results, target: 'test', projects: ['app', 'lib'] });
    ws.write('packages/app/a.rb', '');
    ws.write('packages/app/out/a.xml', report('a', 'file="./a.rb"'));
    ws.write('packages/lib/out/b.xml', report('b'));
    expect(await listed(collector)).toEqual({ app: ['passed packages/app/a.rb > a'], lib: ['passed b'] });
  });

  test('are named in a warning where they cannot be read, and the others still count', async () => {
    const ws = workspace();
    const collector = ws.collect({ results: '*.xml' });
    ws.write('cut.xml', report('cut').slice(0, -5));
    ws.write('good.xml', report('\x1b[31mgood&#x1B;[0m'));
    ws.write('pom.xml', '<project/>');
    expect(await listed(collector)).toEqual({ app: ['passed good'] });
    expect(ws.warnings).toEqual([
      expect.stringMatching(/^cut\.xml was not read as JUnit XML: .*unclosed tag/),
      expect.stringMatching(/^pom\.xml was not read as JUnit XML: it starts with <project>\. Correct/),
    ]);
  });

  test('are not read through a link out of the workspace', async () => {
    const ws = workspace();
    const collector = ws.collect({ results: 'out/*.xml' });
    fs.symlinkSync(dirname(ws.write('../elsewhere/a.xml', report('a'))), join(ws.root, 'out'));
    expect(await listed(collector)).toEqual({});
  });

  test('take the place of the hooks', () => {
    expect(workspace().collect({ results: '*.xml' }).place.env).toEqual({});
  });
});

describe("the hooks' records", () => {
  const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
  const entry = (file) => ({ file, titles: ['a'], status: 'passed' });

  test('lose only the lines that are cut off or have another shape', async () => {
    const collector = workspace().collect();
    const text = lines({ task: 1 }, null, 7, { ...entry('b'), status: 'great' }, entry('a.js'), entry('c.js'));
    fs.writeFileSync(join(collector.place.sandbox.write[0], '1'), text.slice(0, -9));
    expect(await listed(collector)).toEqual({ app: ['passed a.js > a'] });
  });

  test('are not read from a link, a pipe or a huge file', async () => {
    const ws = workspace();
    const collector = ws.collect();
    const [records] = collector.place.sandbox.write;
    fs.symlinkSync(ws.write('elsewhere', lines({}, entry('a.js'))), join(records, '1'));
    execFileSync('mkfifo', [join(records, '2')]);
    fs.writeFileSync(join(records, '3'), '');
    fs.truncateSync(join(records, '3'), 65 * 2 ** 20);
    expect(await listed(collector)).toEqual({});
    expect(ws.warnings.join('\n')).toMatch(/a link.*\n.*no regular file.*\n.*more than 64 MB/);
  });

  test('go by the files to their projects where they name no task', async () => {
    const ws = workspace();
    const collector = ws.collect({ target: 'test', projects: ['app', 'lib'] });
    const entries = ['app', 'lib'].map((name) => entry(join(ws.root, `packages/${name}/a.js`)));
    fs.writeFileSync(join(collector.place.sandbox.write[0], '1'), lines({}, ...entries));
    expect(await listed(collector)).toEqual({
      app: ['passed packages/app/a.js > a'],
      lib: ['passed packages/lib/a.js > a'],
    });
  });

  test('are gone afterwards, with the hooks', () => {
    const collector = workspace().collect();
    const [folder] = collector.place.sandbox.read;
    expect(fs.existsSync(folder)).toBe(true);
    collector.close();
    expect(fs.existsSync(folder)).toBe(false);
  });
});
