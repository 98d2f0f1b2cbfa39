import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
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
  const npm = {
    npm_config_registry: await npmSetting('registry'),
    npm_config_cache: await npmSetting('cache'),
    ...certificates(folder),
  };
  provide('installed', { folder, tarball, template, npm });
  return () => process.env.TEST_KEEP || rmSync(folder, { recursive: true, force: true });
}

/** NODE_EXTRA_CA_CERTS triples the time that every Node process takes to start, and only package managers need it. */
function certificates(folder) {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  if (!extra) return {};
  const file = join(folder, 'certificates.pem');
  writeFileSync(file, [...rootCertificates, readFileSync(extra, 'utf8')].join('\n'));
  return { npm_config_cafile: file };
}
