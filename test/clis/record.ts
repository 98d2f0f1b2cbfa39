// Records the streams that the parser tests read. After a change of versions, run: npx jiti test/clis/record.ts
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { cliEnvironment, installClis } from '../support/agent-clis.js';
import { startScriptedModel } from '../support/scripted-model.js';

const recorded = join(import.meta.dirname, '../../packages/agents/src/clis/recorded');
const args = {
  claude: '--print --output-format stream-json --verbose --permission-mode acceptEdits --allowedTools Bash',
  codex: 'exec --json --skip-git-repo-check --sandbox workspace-write -c features.unbounded_connection_retries=false',
};
const errors = 'rate-limit usage-limit overloaded server bad-key no-credit unknown-model context'.split(' ');
const work = [
  { write: { path: 'src/cart.ts', content: 'export {};\n' } },
  { shell: 'echo API Error: 429 rate limit reached' },
  { text: 'The cart now survives a 401 and a usage limit.' },
];
// Catalogues of the vendor's tools and commands, and figures that nothing reads.
const leftOut =
  /^(tools|\w*slash_commands|agents|skills|plugins|capabilities|usage|model_?[uU]sage\w*|subagent_stats|\w+_paths?(?<!file_path)|\w*uuid|session_id|written_at|timestamp|\w+_ms|tool_use_result)$/;

await installClis();
mkdirSync(recorded, { recursive: true });
for (const name of ['claude', 'codex'] as const) {
  await record(name, 'work', work);
  for (const error of errors) await record(name, error, [{ error }]);
  await record(name, 'no-connection', undefined);
}

async function record(name, scene, script) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'record-')));
  const model = await startScriptedModel(script ?? []);
  if (!script) await model.close();
  const { env, binDirectory } = cliEnvironment(name, { url: model.url, home: join(folder, 'home'), retries: 1 });
  // Only a subscription is told when its limit resets.
  const login = scene === 'usage-limit' ? { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } : {};
  const { stdout } = await execa(name, args[name].split(' '), {
    cwd: folder,
    env: { ...env, ...login, TZ: 'UTC', PATH: binDirectory + delimiter + process.env.PATH },
    extendEnv: false,
    input: 'Add a cart.',
    lines: true,
    reject: false,
  });
  await model.close();
  rmSync(folder, { recursive: true });
  const lines = stdout.map((line) =>
    JSON.stringify(JSON.parse(line), (key, value) => (leftOut.test(key) ? undefined : value)),
  );
  const text = lines.join('\n').replaceAll(folder, '/worktree').replaceAll(new URL(model.url).host, 'model.test');
  writeFileSync(join(recorded, `${name}-${scene}.jsonl`), `${text}\n`);
}
