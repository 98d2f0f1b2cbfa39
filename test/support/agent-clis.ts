import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { stringify } from 'smol-toml';

const root = join(import.meta.dirname, '../..');

/** Holds `claude` and `codex` once `installClis` has run. */
export const binDirectory = join(root, 'test/clis/node_modules/.bin');

const key = 'dummy-key-not-real';

export async function installClis() {
  await execaNode(join(root, 'tools/install.mjs'), [join(root, 'test/clis')], { stdout: 'inherit', stderr: 'inherit' });
}

/**
 * Sets a CLI up in a fresh `home`, so that it talks to the scripted model at `url` and to nothing else.
 * `env` has no PATH: put `binDirectory` on your own.
 */
export function cliEnvironment(name: 'claude' | 'codex', { url, home, retries = 0 }) {
  mkdirSync(home, { recursive: true });
  const env = { claude: setUpClaude, codex: setUpCodex }[name](url, home, retries);
  return { env: { HOME: home, USERPROFILE: home, ...env }, binDirectory };
}

function setUpClaude(url, _home, retries) {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CODE_MAX_RETRIES: String(retries),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  };
}

function setUpCodex(url, home, retries) {
  const config = {
    model_provider: 'scripted',
    check_for_update_on_startup: false,
    web_search: 'disabled',
    analytics: { enabled: false },
    feedback: { enabled: false },
    otel: { exporter: 'none', metrics_exporter: 'none' },
    features: { plugins: false, remote_plugin: false, apps: false, daemon_auto_start: false, daemon_updates: false },
    model_providers: {
      scripted: {
        name: 'scripted',
        base_url: `${url}/v1`,
        env_key: 'SCRIPTED_API_KEY',
        wire_api: 'responses',
        request_max_retries: retries,
        stream_max_retries: retries,
      },
    },
  };
  mkdirSync(join(home, '.codex'), { recursive: true });
  writeFileSync(join(home, '.codex/config.toml'), `${stringify(config)}\n`);
  return { SCRIPTED_API_KEY: key };
}
