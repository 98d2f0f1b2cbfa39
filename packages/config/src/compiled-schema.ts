import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/**
 * Every Nx command checks the config, and starting ajv would be half of the plugin's share in that. So the build compiles
 * the schema. False also where nothing is built; ajv then has the last word, and words the problems.
 */
export function passesCompiledSchema(config: unknown): boolean {
  const file = fileURLToPath(new URL('config-schema.cjs', import.meta.url));
  return existsSync(file) && (createRequire(file)(file) as (value: unknown) => boolean)(config);
}
