import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type { SchemaObject } from 'ajv';

const require = createRequire(import.meta.url);

export function schemaFile(name: string): SchemaObject {
  return require(`#schemas/${name}.schema.json`) as SchemaObject;
}

/** The path from a file of the workspace to an installed schema, for that file's `$schema`. */
export function schemaPathFrom(file: string, name: string): string {
  return posix.relative(posix.dirname(`/${file}`), `/node_modules/nx-ralph/schemas/${name}.schema.json`);
}

/** A schema, or one of its definitions, with every `$ref` replaced by its target, so that a prompt can hold it. */
export function standaloneSchema(name: string, definition?: string): SchemaObject {
  const { $schema, definitions, ...root } = schemaFile(name);
  const schema = definition ? (definitions as Record<string, SchemaObject>)[definition] : root;
  return JSON.parse(JSON.stringify(schema), (_key, value: { $ref?: string } | null) => {
    const [, file, target] = /^(?:([\w-]+)\.schema\.json)?(?:#\/definitions\/(\w+))?$/.exec(value?.$ref ?? '') ?? [];
    return file || target ? standaloneSchema(file ?? name, target) : value;
  }) as SchemaObject;
}
