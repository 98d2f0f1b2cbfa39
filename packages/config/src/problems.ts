import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import type { Ajv, ErrorObject, SchemaObject } from 'ajv';
import { passesCompiledSchema } from './compiled-schema.js';
import { didYouMean } from './nearest.js';
import { schemaFile } from './schema.js';

export interface Problem {
  path: (string | number)[];
  /** A sentence that follows the name of the key. */
  message: string;
}

let ajv: Ajv | undefined;

/** Checks a value against a schema, or the file in `schemas/` of that name, and words each failure for a person. */
export function findProblems(schema: string | SchemaObject, value: unknown): Problem[] {
  if (typeof schema === 'string' && passesCompiledSchema(schema, value)) return [];
  // Each validator runs once or twice, so compiling it fast counts for more than running it fast.
  const quick = { validateSchema: false, meta: false, inlineRefs: false, code: { optimize: false } };
  // Every package imports this one, and ajv takes long to load.
  const library = createRequire(import.meta.url)('ajv') as { Ajv: typeof Ajv };
  ajv ??= new library.Ajv({ allErrors: true, verbose: true, strict: false, strictNumbers: true, ...quick });
  const validate = ajv.compile(typeof schema === 'string' ? schemaFile(schema) : schema);
  if (validate(value)) return [];
  const errors = validate.errors ?? [];
  const byPlace = new Map<string, ErrorObject[]>();
  for (const error of errors.filter(({ keyword }) => keyword !== 'anyOf')) {
    byPlace.set(error.instancePath, [...(byPlace.get(error.instancePath) ?? []), error]);
  }
  const unions = new Set(errors.filter(({ keyword }) => keyword === 'anyOf').map(({ instancePath }) => instancePath));
  const enclosing = new Set([...byPlace.keys()].flatMap(ancestors));
  return [...byPlace].flatMap(([place, found]) =>
    (unions.has(place) ? ofIntendedBranch(found, enclosing.has(place)) : withoutEchoes(found)).flatMap((error) =>
      describe(error, pathTo(place, value)),
    ),
  );
}

/** A path as it is written in code: `projects.app.verify[1]`. */
export function formatPath(path: Problem['path']): string {
  return path
    .map((step) => (typeof step === 'string' && /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`))
    .join('')
    .replace(/^\./, '');
}

/** Only the value says whether a step of digits is an index or a name. */
function pathTo(place: string, value: unknown): Problem['path'] {
  return place
    .split('/')
    .slice(1)
    .map((escaped) => {
      const step = Array.isArray(value) ? Number(escaped) : escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      value = (value as Record<string | number, unknown>)[step];
      return step;
    });
}

function ancestors(place: string): string[] {
  return place
    .split('/')
    .map((_, index, steps) => steps.slice(0, index).join('/'))
    .slice(1);
}

/** Every branch of a union fails in its own way. Only the branch whose type the value has says anything of use. */
function ofIntendedBranch(errors: ErrorObject[], failsInside: boolean): ErrorObject[] {
  const wrongType = errors.filter(({ keyword }) => keyword === 'type');
  const intended = errors.filter((error) => !wrongType.some(({ parentSchema }) => parentSchema === error.parentSchema));
  if (intended.length > 0 || failsInside || !wrongType[0]) return intended;
  return [{ ...wrongType[0], params: { type: wrongType.flatMap(({ params }) => params.type as string) } }];
}

/** A value of the wrong type fails the other rules too. A list of choices says more than a type. */
function withoutEchoes(errors: ErrorObject[]): ErrorObject[] {
  const first = errors.find(({ keyword }) => keyword === 'enum') ?? errors.find(({ keyword }) => keyword === 'type');
  return first ? [first] : errors;
}

const typeNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** A URL may be a secret, and half of one would get past the mask. */
function abridged(text: string): string {
  return text.replace(/(?<=\bhttps?:\/\/)[^\s'"]+/g, '…').slice(0, 60);
}

function describe({ keyword, params, parentSchema, data, message }: ErrorObject, path: Problem['path']): Problem[] {
  // JavaScript callers write `env: { KEY: process.env.KEY }`, and an unset value means no value.
  if (data === undefined && typeof path.at(-1) === 'string') return [];
  const shown =
    typeof data === 'string'
      ? JSON.stringify(abridged(data))
      : abridged(inspect(data, { depth: 0, breakLength: Infinity }));
  switch (keyword) {
    case 'additionalProperties': {
      const key = params.additionalProperty as string;
      const known = Object.keys((parentSchema as { properties: object }).properties);
      const hint = didYouMean(key, known) || ` The keys here are ${known.join(', ')}.`;
      return [{ path: [...path, key], message: `is not a known key.${hint}` }];
    }
    case 'required':
      return [{ path, message: `needs the key "${params.missingProperty as string}".` }];
    case 'enum': {
      const choices = params.allowedValues as unknown[];
      const hint =
        typeof data === 'string'
          ? didYouMean(
              data,
              choices.filter((choice) => typeof choice === 'string'),
            )
          : '';
      return [
        {
          path,
          message: `must be one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}, but is ${shown}.${hint}`,
        },
      ];
    }
    case 'type': {
      const expected = [params.type as string | string[]].flat().map((type) => typeNames[type] ?? type);
      return [{ path, message: `must be ${[...new Set(expected)].join(' or ')}, but is ${shown}.` }];
    }
    case 'pattern':
    case 'minItems':
      return [{ path, message: 'must not be empty.' }];
    default:
      return [{ path, message: `${message ?? 'is wrong'}, but is ${shown}.` }];
  }
}
