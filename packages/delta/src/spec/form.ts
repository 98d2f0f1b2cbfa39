import type { Node } from 'jsonc-parser';
import { member, plainKey } from '#config';
import { type Entry, entries, items, textOf } from './document.js';
import { parseTypeText } from './type-text.js';

export type Position = 'model' | 'field' | 'property';

export const jsonTypes = /^(string|number|integer|boolean|array|object|null)$/;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
/** Keys of a schema whose text may happen to read like a type, as in `"format": "date"`. */
const annotations = words(`name title description format default pattern comment note notes doc table tablename
  collection references ref foreignkey relation unit source file extends const column`);
/** Keys of a schema that hold an object or a list. */
const structures = words(`properties fields required enum values items prefixitems allof anyof oneof not if then else
  additionalproperties patternproperties propertynames definitions discriminator xml externaldocs dependencies
  dependentrequired dependentschemas default const example examples indexes indices relations relationships
  constraints validation invariants rules notes primarykey unique references foreignkey`);

/**
 * Whether an object describes a type with keywords, as opposed to mapping field names to types. Fields may be called
 * `type`, `properties` or `fields`, so the keys alone cannot tell: one value that reads as a field's type decides.
 */
export function isSchema(object: Node, position: Position): boolean {
  const type = member(object, 'type');
  const isTypeList = items(type).length > 0 && items(type).every((item) => jsonTypes.test(textOf(item) ?? ''));
  const typeText = textOf(type);
  if (member(object, '$ref') || member(object, '$schema')) return true;
  if (['allOf', 'anyOf', 'oneOf'].some((key) => member(object, key)?.type === 'array')) return true;
  if (type && typeText === undefined && !isTypeList) return false;
  const others = entries(object).filter(({ value }) => value !== type);
  const list = fieldList(object);
  if (list) {
    if (typeText !== undefined && typeText !== 'object' && isUnderstood(typeText)) return false;
    // Beside a list of fields, people put objects of every kind: indexes, relations, examples.
    return !others.some((entry) => entry.value.type !== 'object' && readsAsField(entry, typeText));
  }
  if (others.some((entry) => readsAsField(entry, typeText))) return false;
  if (position === 'property' || isTypeList || member(object, 'enum')?.type === 'array') return true;
  if (position === 'model') return typeText === 'object' || (typeText === 'array' && !!member(object, 'items'));
  const isFlag = (key: string): boolean => member(object, key)?.type === 'boolean';
  return !!type || !!member(object, 'const') || ['required', 'optional', 'nullable'].some(isFlag);
}

/** The `properties` of a schema or the `fields` of a wrapped model. */
export function fieldList(object: Node): Node | undefined {
  return [member(object, 'properties'), member(object, 'fields')].find(
    (node) => node?.type === 'array' || (node?.type === 'object' && !isOneField(node)),
  );
}

/** As in `"fields": { "type": "array", "items": … }`, where `fields` is a field. */
function isOneField(object: Node): boolean {
  return (
    !!textOf(member(object, '$ref')) ||
    (/^(array|object)$/.test(textOf(member(object, 'type')) ?? '') && isSchema(object, 'field'))
  );
}

function readsAsField({ name, value }: Entry, type: string | undefined): boolean {
  const key = plainKey(name);
  if (/^(\$|x-)/.test(name) || key === 'example' || (key === 'items' && /^(array|list)$/i.test(type ?? '')))
    return false;
  if (value.type === 'object' || value.type === 'array') {
    return (
      value.type === 'object' && (!structures.has(key) || (/^(fields|properties)$/.test(key) && isOneField(value)))
    );
  }
  const text = textOf(value);
  if (!text) return false;
  if (annotations.has(key)) return /^(string|str|text|varchar|number|boolean)\b|\[]$/.test(text) && isUnderstood(text);
  return isUnderstood(text);
}

function isUnderstood(text: string): boolean {
  return parseTypeText(text).type.kind !== 'unknown' || /^(any|json)$/i.test(text);
}
