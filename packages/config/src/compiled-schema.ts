import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/**
 * Every Nx command checks the config, and every Ralph target the backlog. Starting ajv would be much of the plugin's share in
 * that, so the build compiles those schemas. False also for any other, and where nothing is built.
 */
export function passesCompiledSchema(name: string, value: unknown): boolean {
  const file = fileURLToPath(new URL(`${name}-schema.cjs`, import.meta.url));
  return existsSync(file) && (createRequire(file)(file) as (value: unknown) => boolean)(value);
}
