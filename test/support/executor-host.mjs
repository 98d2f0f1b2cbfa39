// Stands where Nx would: calls the installed package's executors, one run after another, so that they load only once.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const executors = await import(pathToFileURL(join(process.argv[2], 'dist/plugin/src/entries.js')).href);

// Through the same channel as the result, so that the result comes last.
for (const stream of [process.stdout, process.stderr]) stream.write = (text) => process.send({ text });

// A run that outlives its test stops as it would for a signal.
process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));
process.on('message', async ({ executor, options, context, env }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(context.root);
  const { success } = await executors[executor](options, context);
  process.chdir('/');
  process.send({ exitCode: success ? 0 : 1 });
});
