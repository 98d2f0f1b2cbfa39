import { formatJson } from '#config';
import { Catalog, type Scope } from '../code/catalog.js';
import { compareModels, type ResolvedModel, vocabularyOf } from '../compare/models.js';
import { placeOf } from '../explain.js';
import { isPlumbing } from '../match/by-fields.js';
import type { CodeModel } from '../model.js';
import { bareWords, plain, stemsOf } from '../names.js';
import { emptySpec } from '../requirements.js';
import type { Pin } from '../spec/context.js';
import { readContext } from '../spec/read.js';
import { fieldMap } from './definitions.js';

export interface FirstContext {
  text: string;
  models: string[];
  /** Sentences on declarations that could not be described. */
  leftOut: string[];
}

/**
 * A CONTEXT.json that the code matches. It holds the models that `wanted` names, else those of the first tier that has any.
 * `schema` is the path of the file's JSON Schema.
 */
export async function firstContext(scope: Scope, schema: string, wanted: string[]): Promise<FirstContext> {
  const found = await declaredModels(scope, wanted);
  const leftOut = found.flatMap((code) => (code.fields ? [] : `${placeOf(code)} ${code.name}: ${code.unresolved}`));
  const models = nameModels(
    found.filter((code): code is ResolvedModel => code.fields !== undefined),
    wanted,
  );
  const pins = new Map<string, Pin>();
  // The comparison has the last word: a model that it finds elsewhere is pinned, and one that still differs is dropped.
  for (;;) {
    const text = print(schema, models, pins);
    const verdicts = await compareModels(await readContext('CONTEXT.json', Buffer.from(text)), scope);
    const settled = verdicts.flatMap((one) => (one.status === 'match' && !one.rename ? one.spec.name : []));
    const unsettled = [...models].filter(([name]) => !settled.includes(name));
    if (unsettled.length === 0) return { text, models: [...models.keys()], leftOut };
    for (const [name, code] of unsettled) {
      if (!pins.delete(name)) pins.set(name, { name: code.name, file: code.file });
      else if (models.delete(name)) leftOut.push(`${placeOf(code)} ${code.name}: its file declares that name twice.`);
    }
  }
}

async function declaredModels(scope: Scope, wanted: string[]): Promise<CodeModel[]> {
  const catalog = new Catalog(scope);
  const stems = wanted.map(plain);
  const isWanted = (name: string): boolean =>
    stems.length > 0 ? stemsOf(name).some((stem) => stems.includes(stem)) : !isPlumbing(name);
  const found: CodeModel[] = [];
  for (const files of scope.tiers) {
    if (found.length > 0 && wanted.length === 0) break;
    const declarations = catalog.find(files, (_, scan) => scan().filter(({ name }) => isWanted(name)));
    await catalog.read(declarations);
    found.push(...catalog.models(declarations).filter(({ fields }) => fields?.some(isOwn) ?? true));
  }
  return found;
}

/** Of `User`, `UserEntity` and `usersTable`, the plainest is User. Another keeps its own name if its fields differ. */
function nameModels(found: ResolvedModel[], wanted: string[]): Map<string, ResolvedModel> {
  const models = new Map<string, ResolvedModel>();
  const fieldsOf = ({ fields }: ResolvedModel): string =>
    JSON.stringify(fields.filter(isOwn).map(({ name }) => plain(name)));
  const asked = (code: ResolvedModel): string | undefined =>
    stemsOf(code.name).flatMap((stem) => wanted.filter((name) => plain(name) === stem))[0];
  const nameOf = (code: ResolvedModel): string => asked(code) ?? specName(code.name);
  for (const code of found.toSorted((a, b) => Number(a.name !== nameOf(a)) - Number(b.name !== nameOf(b)))) {
    const first = models.get(nameOf(code));
    const ownName = capitalised(code.name);
    if (!first) models.set(nameOf(code), code);
    else if (wanted.length === 0 && fieldsOf(first) !== fieldsOf(code) && !models.has(ownName))
      models.set(ownName, code);
  }
  return new Map([...models].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function specName(name: string): string {
  const words = bareWords(name);
  if (plain(name) === words.join('') && /^\p{Lu}/u.test(name)) return name;
  const joined = words.map(capitalised).join('') || name;
  // A table's variable is usually a plural.
  if (/^\p{Lu}/u.test(name) || !/[^siu]s$/.test(joined)) return joined;
  return joined.replace(/ies$/, 'ys').replace(/(?<=ss|us|x|ch|sh)es$|s$/, '');
}

function print(schema: string, models: Map<string, ResolvedModel>, pins: Map<string, Pin>): string {
  const spec = { ...emptySpec, models: [...models].map(([name, { fields }]) => ({ name, fields })) };
  const wording = { names: new Set(models.keys()), vocabulary: vocabularyOf(spec) };
  // In a list, a field that is called `type` or `$ref` cannot be taken for a schema's keyword.
  const define = ({ fields }: ResolvedModel): unknown =>
    fields.some(({ name }) => name.startsWith('$') || (name === 'type' && fields.length < 3))
      ? Object.entries(fieldMap(fields, wording)).map(([name, type]) => ({ name, type }))
      : fieldMap(fields, wording);
  const context = {
    $schema: schema,
    models: Object.fromEntries([...models].map(([name, code]) => [name, define(code)])),
    glossary: {},
    naming_enforcement: { enforcement: 'warn', model_names: Object.fromEntries(pins) },
    testing_strategy: '',
    changelog: [],
  };
  return `${formatJson(context)}\n`;
}

function isOwn({ incidental }: { incidental?: boolean }): boolean {
  return !incidental;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
