// Records the streams that the parser tests read. After a change of versions, run: npx jiti test/clis/record.ts [pattern]
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { cliEnvironment, installClis } from '../support/agent-clis.js';
import { startScriptedModel } from '../support/scripted-model.js';

const recorded = join(import.meta.dirname, '../../packages/agents/src/clis/recorded');
const args = {
  claude: '--print --output-format stream-json --verbose --permission-mode acceptEdits --allowedTools Bash',
  codex: 'exec --json --skip-git-repo-check --sandbox workspace-write -c features.unbounded_connection_retries=false',
  gemini: '--output-format stream-json --skip-trust --approval-mode yolo',
  opencode: 'run --format json --title task',
  copilot: '--output-format json --allow-all-tools',
};
const plugin = pathToFileURL(join(recorded, '../opencode-plugin.ts')).href;
const errors = 'rate-limit usage-limit overloaded server bad-key no-credit unknown-model context'.split(' ');
const work = [
  { write: { path: 'src/cart.ts', content: 'export {};\n' } },
  { shell: 'echo API Error: 429 rate limit reached' },
  { text: 'The cart now survives a 401 and a usage limit.' },
];
// Catalogues of the vendor's tools and commands, and figures that nothing reads.
const leftOut =
  /^(tools|\w*slash_commands|agents|skills|plugins|capabilities|model_usage\w*|requestFingerprint|(originating)?[mM]essageI[dD]|(session|interaction|parent|apiCall|parentAgentTask)I[dD]|transformedContent|detailedContent|time|subagent_stats|\w+_paths?(?<!file_path)|\w*uuid|session_id|written_at|timestamp|\w+_ms|tool_use_result)$/;

const noise = /^{"type":"(session\.(background_tasks_changed|\w+_loaded)|tool\.execution_partial_result)"/;

await installClis();
mkdirSync(recorded, { recursive: true });
const wanted = new RegExp(process.argv[2] ?? '');
const scenes = { work, ...Object.fromEntries(errors.map((error) => [error, [{ error }]])), 'no-connection': undefined };
for (const name of Object.keys(args)) {
  for (const [scene, script] of Object.entries(scenes))
    if (wanted.test(`${name}-${scene}`)) await record(name, scene, script);
}

async function record(name, scene, script) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'record-')));
  const model = await startScriptedModel(script ?? []);
  if (!script) await model.close();
  const { env, binDirectory } = cliEnvironment(name, { url: model.url, home: join(folder, 'home'), retries: 1 });
  // Only a subscription is told when its limit resets.
  const login = scene === 'usage-limit' ? { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } : {};
  const plugins = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ plugin: [plugin] }) };
  const cli = execa(name, args[name].split(' '), {
    cwd: folder,
    env: { ...env, ...login, ...plugins, TZ: 'UTC', PATH: binDirectory + delimiter + process.env.PATH },
    extendEnv: false,
    input: 'Add a cart.',
    lines: true,
    reject: false,
  });
  // opencode cannot be told to try less often, and would wait for an hour.
  cli.stdout.on('data', (data) => String(data).includes('"type":"retry"') && cli.kill());
  const { stdout } = await cli;
  await model.close();
  rmSync(folder, { recursive: true });
  const lines = stdout
    .filter((line) => !noise.test(line))
    .map((line) => JSON.stringify(JSON.parse(line), (key, value) => (leftOut.test(key) ? undefined : value)));
  const text = lines.join('\n').replaceAll(folder, '/worktree').replaceAll(new URL(model.url).host, 'model.test');
  writeFileSync(join(recorded, `${name}-${scene}.jsonl`), `${text}\n`);
}
