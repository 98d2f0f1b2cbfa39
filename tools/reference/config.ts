import { alternativesOf, prose, type Row, type Schema, table, typeOf } from './schema-table.js';

/** A table of the top-level keys, and a section for each that has keys of its own. */
export function configReference(root: Schema): string[] {
  const topLevel = root.properties ?? {};
  const definition = (ref: string): Schema => root.definitions?.[ref.replace('#/definitions/', '')] ?? {};
  const resolved = (schema: Schema): Schema => (schema.$ref ? { ...definition(schema.$ref), ...schema } : schema);
  const topLevelKey = (ref: string): string | undefined => Object.keys(topLevel).find((k) => topLevel[k]?.$ref === ref);
  const link = (key: string): string => `[\`${key}\`](#${key.toLowerCase()})`;

  // What a top-level key defines is described there, once.
  const follow = (ref: string): string | Schema => {
    const key = topLevelKey(ref);
    return key ? link(key) : definition(ref);
  };
  const keysInside = (schema: Schema, path: string): Row[] => {
    if (schema.$ref) return topLevelKey(schema.$ref) ? [] : keysInside(definition(schema.$ref), path);
    const own = Object.entries(schema.properties ?? {}).filter(([key, { $ref }]) => !$ref || topLevelKey($ref) !== key);
    const values = schema.additionalProperties;
    return [
      ...own.flatMap(([key, child]) => [
        {
          name: `\`${path}.${key}\``,
          type: typeOf(child, follow),
          schema: resolved(child),
          required: schema.required?.includes(key),
        },
        ...keysInside(child, `${path}.${key}`),
      ]),
      ...alternativesOf(schema).flatMap((one) => keysInside(one, path)),
      ...(schema.items ? keysInside(schema.items, `${path}[]`) : []),
      ...(typeof values === 'object' ? keysInside(values, `${path}.<name>`) : []),
    ];
  };

  const keys = Object.entries(topLevel).map(([key, value]) => {
    const schema = value.$ref ? definition(value.$ref) : value;
    return { key, schema, inside: keysInside(schema, key) };
  });
  const rows = keys.map(({ key, schema, inside }) => ({
    name: inside.length > 0 ? link(key) : `\`${key}\``,
    type: typeOf(schema, follow),
    schema,
  }));
  return [
    prose(root.description ?? ''),
    table('Key', rows),
    ...keys.flatMap(({ key, inside }) => (inside.length > 0 ? [`### \`${key}\``, table('Key', inside)] : [])),
  ];
}
