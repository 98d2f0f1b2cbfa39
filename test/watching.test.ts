import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { exits, honestWork, leanShop, pause, story } from './support/fixture.js';
import { inTerminal, keys } from './support/terminal.js';

const json = '{"type":"tool_use","name":"Edit"}';
const chatty = `echo '${json}'; echo '[1/2] Compiling'; echo "key $API_TOKEN"; echo '{"costUsd": 0.25}' > "$RALPH_USAGE"; ${honestWork}`;

test('a log has short lines without JSON or escape codes and ends in a summary, and --verbose adds all that was printed', async () => {
  const verify = [{ name: 'test', command: 'echo from the gate' }];
  const ws = leanShop({
    tasks: [story('A'), story('B'), story('C')],
    config: { verify },
    scripts: { default: chatty },
  });
  const env = { API_TOKEN: 'secret-value-123456' };
  const verbose = await exits(0, ws.nx(['run', 'app:ralph-build', '--once', '--verbose'], env));
  expect(verbose).toContain(`A-1-agent │ ${json}`);
  expect(verbose).toContain('A-1-test │ from the gate');
  expect(verbose).not.toContain(env.API_TOKEN);

  const { output, raw } = await ws.build();
  expect(raw).toBe(output);
  expect(output).toMatch(
    /\[3\/3\] C Add C\n {2}Attempt 1 of 3 \(\d+ s elapsed, \$0\.25 so far\)\n {4}\[1\/2\] Compiling/,
  );
  expect(output).not.toMatch(/tool_use|from the gate/);
  expect(output).toMatch(
    /2 landed, 2 iterations, \d+ s\n.* B Add B \(unchecked\)\n.* C Add C \(unchecked\)\nCost: \$0\.50/,
  );
  expect(output).toContain('Next: read the work with git log -p main..ralph/app, and merge it');
});

test('a terminal shows where the task stands while its agent is silent', async () => {
  const ws = leanShop({ scripts: { A: `${pause('agent')}; ${honestWork}` } });
  const terminal = inTerminal(ws, ['run', 'app:ralph-build'], { NX_TUI: 'false' });
  await terminal.on('elapsed | [1/1] A, attempt 1 of 3, agent for', '');
  ws.signal('agent-go');
  const { exitCode, raw } = await terminal.ended;
  expect([exitCode, raw]).toEqual([0, expect.stringContaining('\u001b[32m  Landed as')]);
});

test("Nx's TUI shows the same in a build's pane", async () => {
  const ws = leanShop({
    files: { 'libs/lib/prd.json': { userStories: [story('L')] } },
    scripts: { L: `${pause('agent')}; ${honestWork}` },
  });
  const terminal = inTerminal(ws, ['run-many', '-t', 'ralph-build', '--tui', '--tuiAutoExit=true']);
  await ws.waitFor('agent', terminal.ended);
  // The order of the list depends on which builds have started or ended, so a filter picks this one.
  await terminal.on('lib:ralph-build', `/lib:${keys.enter}`);
  await terminal.on('lib:', keys.enter);
  // The TUI draws only the cells that have changed, so no more than a word can be looked for.
  await terminal.on('attempt', '');
  ws.signal('agent-go');
  while (ws.landed().length < 2) await sleep(50);
  await terminal.on('', 'q');
  expect((await terminal.ended).output).toContain('elapsed');
});

test('with NO_COLOR a terminal gets no escape code from the build', async () => {
  const { raw } = await inTerminal(leanShop(), ['run', 'app:ralph-build'], { NX_TUI: 'false', NO_COLOR: '1' }).ended;
  expect(/app: 0 of 1 done[^]*and merge it/.exec(raw)[0]).not.toContain('\u001b');
});
