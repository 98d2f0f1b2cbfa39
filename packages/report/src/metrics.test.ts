import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ReportFolder } from './folder.js';
import { MetricsReporter } from './metrics.js';

function reports() {
  const root = mkdtempSync(join(tmpdir(), 'nx-ralph-metrics-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = new ReportFolder(root, '.nx-ralph/app', (text) => text.replaceAll('hunter2', '***'));
  const printed = [];
  let calls = 0;
  const start = (target = 'ralph-build') => {
    const reporter = new MetricsReporter(folder, 'app', target, (text) => printed.push(text));
    const spend = (costUsd, model = null) =>
      reporter.report({
        type: 'agent-ended',
        taskId: `T${++calls}`,
        attempt: 1,
        startedAt: Date.now(),
        durationMs: 5,
        call: { role: 'coder', agent: 'claude', model, outcome: 'finished', costUsd, tokens: null },
      });
    return { spend, close: () => reporter.close() };
  };
  const costs = () =>
    Object.fromEntries(
      JSON.parse(readFileSync(folder.pathOf('metrics.json'), 'utf8')).runs.map((run) => [
        run.target,
        run.usage.costUsd,
      ]),
    );
  return {
    folder,
    printed,
    start,
    costs,
    file: folder.pathOf('metrics.json'),
    ledger: folder.pathOf('.metrics.jsonl'),
  };
}

test('a run that does nothing writes nothing', () => {
  const { start, file } = reports();
  start().close();
  expect(existsSync(file)).toBe(false);
});

test('runs that overlap, and one that was killed in the middle of a line, all count', () => {
  const { start, costs, ledger } = reports();
  start('killed').spend(1);
  appendFileSync(ledger, '\n{"version":1,"run":{"id":"x"},"span":7}\n{"version":1,"ru');
  const [build, plan] = [start('build'), start('plan')];
  build.spend(2);
  plan.spend(4);
  build.spend(8);
  plan.close();
  expect(costs()).toEqual({ killed: 1, build: 10, plan: 4 });
});

test.each(['{"version":1,"runs":[{', '{"version":2,"runs":[]}', ''])('%j is put aside, and no run is lost', (text) => {
  const { folder, start, costs, file, printed } = reports();
  start('first').spend(1);
  writeFileSync(file, text);
  start('second').spend(2);
  const aside = readdirSync(folder.pathOf('')).find((name) => name.endsWith('.old.json'));
  expect([readFileSync(folder.pathOf(aside), 'utf8'), costs()]).toEqual([text, { first: 1, second: 2 }]);
  expect(printed).toEqual([expect.stringContaining(aside)]);
});

test('the file alone carries the history on, also as an editor saves it', () => {
  const { start, costs, file, ledger } = reports();
  const run = start('run');
  run.spend(1);
  rmSync(ledger);
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  run.spend(2);
  expect(costs()).toEqual({ run: 3 });
});

test('either file may be deleted during a run, and no call is lost or counted twice', () => {
  const { start, costs, file, ledger } = reports();
  const run = start('run');
  run.spend(1);
  rmSync(file);
  run.spend(2);
  rmSync(ledger);
  run.spend(4);
  run.spend(8);
  run.close();
  expect(costs()).toEqual({ run: 15 });
});

test('a long run is not written whole after each call, and the file catches up by itself', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { folder, start, costs } = reports();
  const earlier = start('earlier');
  earlier.spend(1, 'm'.repeat(70_000));
  // The clock moves only while the file is written.
  let now = performance.now() + 60_000;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const write = folder.write.bind(folder);
  const writes = vi.spyOn(folder, 'write').mockImplementation((...args) => (now++, write(...args)));
  const run = start('long');
  for (let call = 0; call < 1000; call++) run.spend(1);
  vi.runOnlyPendingTimers();
  expect([writes.mock.calls.length, costs().long]).toEqual([2, 1000]);
});

test('secrets are masked in both files', () => {
  const { start, file, ledger } = reports();
  start().spend(1, 'hunter2');
  expect([file, ledger].map((path) => /"model": ?"(.*?)"/.exec(readFileSync(path, 'utf8'))[1])).toEqual(['***', '***']);
});

test('a file that cannot be written is one warning, and stops no run', () => {
  const { start, ledger, printed } = reports();
  mkdirSync(ledger, { recursive: true });
  const run = start();
  run.spend(1);
  run.close();
  expect(printed).toEqual([expect.stringContaining('metrics.json cannot be written')]);
});
