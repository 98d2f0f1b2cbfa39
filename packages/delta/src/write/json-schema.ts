import type { Field, Shape } from '../model.js';
import { modelFor, type Wording } from './type-text.js';

type Schema = Record<string, unknown>;

const typeKeys = 'type format enum const values items $ref allOf anyOf oneOf properties fields nullable x-nullable';

/** A JSON Schema for a field of the code. Whether the field is required is for its parent to say. */
export function schemaFor({ type, nullable }: Field, wording: Wording): Schema {
  return withNull(ofShape(type, wording), nullable);
}

/** Changes what a schema says of type and presence, and keeps the rest, such as its description. */
export function revisedSchema(old: Schema, field: Field, keepsType: boolean, wording: Wording): Schema {
  const { optional = false, nullable = false } = field;
  const types = [old.type ?? []].flat().filter((type) => type !== 'null');
  const isSimple = keepsType && types.length > 0 && !old.enum;
  const flags = {
    ...(typeof old.required === 'boolean' && { required: !optional }),
    ...('optional' in old && { optional }),
  };
  if (isSimple && 'nullable' in old) return { ...old, ...flags, nullable };
  if (isSimple) return withNull({ ...old, ...flags, type: types.length === 1 ? types[0] : types }, nullable);
  const fresh = schemaFor(field, wording);
  const isStale = (key: string): boolean =>
    !(key in fresh) && (typeKeys.split(' ').includes(key) || (key === 'required' && Array.isArray(old.required)));
  return { ...Object.fromEntries(Object.entries(old).filter(([key]) => !isStale(key))), ...fresh, ...flags };
}

function withNull(schema: Schema, nullable: boolean | undefined): Schema {
  if (!nullable || Object.keys(schema).length === 0) return schema;
  if (schema.enum) return { enum: [schema.enum, null].flat() };
  if (schema.type) return { ...schema, type: [schema.type, 'null'].flat() };
  return { anyOf: [schema.anyOf ?? schema, { type: 'null' }].flat() };
}

function ofShape(shape: Shape, wording: Wording): Schema {
  switch (shape.kind) {
    case 'unknown':
      return {};
    case 'date':
      return { type: 'string', format: 'date-time' };
    case 'bytes':
      return { type: 'string', format: 'binary' };
    case 'decimal':
      return { type: 'string', format: 'decimal' };
    case 'enum':
      return { enum: shape.values };
    case 'array':
      return { type: 'array', items: ofShape(shape.items, wording) };
    case 'union':
      return { anyOf: shape.options.map((option) => ofShape(option, wording)) };
    case 'object': {
      const model = modelFor(shape.name, wording);
      if (model) return { $ref: `#/models/${model}` };
      if (!shape.fields) return { type: 'object' };
      return {
        type: 'object',
        properties: Object.fromEntries(shape.fields.map((field) => [field.name, schemaFor(field, wording)])),
        required: shape.fields.filter(({ optional }) => !optional).map(({ name }) => name),
      };
    }
    default:
      return { type: shape.kind };
  }
}
