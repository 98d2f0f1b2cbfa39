import { stringify } from 'yaml';
import type { Case, Column, Model } from './cases.test-support.js';

export interface SpecStyle {
  file: string;
  /** Whether it says only which fields there are, and of some that they are optional. */
  isUntyped?: boolean;
  print: (cases: Case[]) => string;
}

/** A field's type as TypeScript and the delta write it. */
export function typeText({ type, values }: Column): string {
  const special = { date: 'datetime', list: 'string[]', enum: values.map((value) => `'${value}'`).join(' | ') };
  return (special as Record<string, string>)[type] ?? type;
}

const key = ({ name, presence }: Column): string => (presence === 'optional' ? `${name}?` : name);
const glossaryOf = (cases: Case[]): unknown[] => cases.flatMap(({ term }) => term ?? []);

function context(define: (model: Model) => unknown): SpecStyle {
  const print = (cases: Case[]): string => {
    const models = Object.fromEntries(cases.map(({ spec }) => [spec.name, define(spec)]));
    return JSON.stringify({ models, glossary: glossaryOf(cases) }, null, 2);
  };
  return { file: 'CONTEXT.json', print };
}

function typeTexts({ fields }: Model): unknown {
  const text = (field: Column): string => (field.type === 'date' ? 'Date' : typeText(field));
  return Object.fromEntries(
    fields.map((one) => [key(one), text(one) + (one.presence === 'nullable' ? ' | null' : '')]),
  );
}

function schema(fields: Column[], orNull: (type: object) => object): object {
  const property = ({ type, values, presence }: Column): object => {
    const special = {
      date: { type: 'string', format: 'date-time' },
      list: { type: 'array', items: { type: 'string' } },
      enum: { type: 'string', enum: values },
    };
    const written = (special as Record<string, object>)[type] ?? { type };
    return presence === 'nullable' ? orNull(written) : written;
  };
  const required = fields.filter(({ presence }) => presence !== 'optional').map(({ name }) => name);
  return { type: 'object', properties: Object.fromEntries(fields.map((one) => [one.name, property(one)])), required };
}

/** A model takes its first field from a schema outside the models. */
function openApi(cases: Case[]): string {
  const part = (fields: Column[]): object => schema(fields, (type) => ({ ...type, nullable: true }));
  const byName = (define: (model: Model) => object): object =>
    Object.fromEntries(cases.map(({ spec }) => [spec.name, define(spec)]));
  return stringify({
    openapi: '3.0.3',
    'x-ralph': { glossary: glossaryOf(cases) },
    'x-bases': byName(({ fields }) => part(fields.slice(0, 1))),
    components: {
      schemas: byName(({ name, fields }) => ({ allOf: [{ $ref: `#/x-bases/${name}` }, part(fields.slice(1))] })),
    },
  });
}

export const specStyles: Record<string, SpecStyle> = {
  'a list': { ...context(({ fields }) => fields.map(key)), isUntyped: true },
  'type text': context(typeTexts),
  'JSON Schema': context(({ fields }) => schema(fields, (type) => ({ anyOf: [type, { type: 'null' }] }))),
  OpenAPI: { file: 'openapi.yaml', print: openApi },
};
