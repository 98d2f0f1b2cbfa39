// The process in which the user's hooks run. It gets one call a line, and answers with lines that begin with a marker.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { type HooksConfig, loadConfig, RalphError, settingsFor } from '#config';
import type { HookCall } from './calls.js';
import type { Answer } from './host.js';

const [marker = '', project = ''] = process.argv.slice(2);
const root = process.cwd();
const write = process.stdout.write.bind(process.stdout);
let hooks: HooksConfig = {};

// What one hook left running must not cost the next its call.
process.on('uncaughtException', (error) => answer({ stray: describe(error) }));
// Once the controller is gone, such an answer would fail for ever.
process.stdout.on('error', () => process.exit(1));

await attempt(async () => (hooks = settingsFor(await loadConfig(root), project).hooks));
for await (const line of createInterface({ input: process.stdin })) {
  const { name, event } = JSON.parse(line) as HookCall;
  await attempt(() => {
    if (!hooks[name]) throw new RalphError('It is no longer in the config.');
    return hooks[name](event as never);
  });
}

async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
    answer({});
  } catch (error) {
    answer({ error: describe(error) });
  }
}

function answer(value: Answer): void {
  write(`\n${marker}${JSON.stringify(value)}\n`);
}

/** With the first line of the user's own code that the stack has. Its column is that of the compiled code. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return typeof error === 'string' ? error : inspect(error);
  const place = (error.stack ?? '')
    .replaceAll(pathToFileURL(root).href, root)
    .split('\n')
    .find((line) => /^\s+at /.test(line) && line.includes(root) && !line.includes('node_modules'))
    ?.split(root)[1];
  const where = /^.(.+:\d+):\d+\)?$/.exec(place ?? '')?.[1];
  const cause = error.cause instanceof Error ? `: ${error.cause.message}` : '';
  return `${error.message}${cause}${where ? ` (${where})` : ''}`;
}
