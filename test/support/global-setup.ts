import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { pack } from '../../tools/pack.js';
import { installClis } from './agent-clis.js';

/** Packs the plugin, and installs it once in a workspace that the tests copy. */
export default async function setup({ provide }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ralph-test-')));
  const [tarball] = await Promise.all([pack(folder), installClis()]);
  const template = join(folder, 'template', 'shop');
  cpSync(join(import.meta.dirname, '../fixtures/shop'), template, { recursive: true });
  const nx = process.env.TEST_NX_VERSION ?? '24';
  await execa({
    cwd: template,
  })`npm install --save-dev --prefer-offline --no-audit --no-fund nx@${nx} @nx/devkit@${nx} ${tarball}`;
  const npmSetting = async (key) => (await execa`npm config get ${key}`).stdout;
  const npm = { npm_config_registry: await npmSetting('registry'), npm_config_cache: await npmSetting('cache') };
  provide('installed', { folder, tarball, template, npm });
  return () => process.env.TEST_KEEP || rmSync(folder, { recursive: true, force: true });
}
