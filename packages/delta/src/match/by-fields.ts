import type { Catalog } from '../code/catalog.js';
import type { Scanned } from '../code/source.js';
import { type Pair, pairFields, type Vocabulary } from '../compare/pairs.js';
import { otherNames } from '../glossary.js';
import type { CodeModel, Declaration, Field, SpecModel } from '../model.js';
import { plain, wordsOf } from '../names.js';

// Nearly every model has these, so they say nothing.
const ubiquitous = /^(id|uuid|(created|updated|deleted)(at|on))$/;
// Many have these, so they do not suffice.
const common = /^(name|title|description|type|status|value|label|key|url|slug|date)$/;
const mostPerModel = 12;

/** A type that carries a model's fields about without being that model. */
export function isPlumbing(name: string): boolean {
  return /(Props|Options|Params|Args|Config|State|Context|Actions?|Service|Controller|Component|Module|Repository|Resolver|Store|Error|Exception)$/.test(
    name,
  );
}

/** For each model, the declarations whose text mentions most of its fields. One pass over the files serves them all. */
export function findByFields(
  catalog: Catalog,
  models: SpecModel[],
  { glossary }: Vocabulary,
  isTaken: (found: Scanned, model: SpecModel) => boolean,
): Map<SpecModel, Declaration[]> {
  const spellings = (name: string): string[] => [
    name,
    ...(Object.values(otherNames(glossary, name)).flat() as string[]),
  ];
  const wanted = models.map((model) => ({
    model,
    stem: plain(model.name),
    fields: telling(model.fields).map(({ name }) => spellings(name).map(plain)),
  }));
  const words = models
    .flatMap(({ fields }) => telling(fields))
    .flatMap(({ name }) => spellings(name))
    .map((name) => wordsOf(name).join('_?'));
  const mention = new RegExp(`\\b(?:${[...new Set(words)].filter(Boolean).join('|') || '(?!)'})\\b`, 'gi');
  const found = catalog.find(catalog.scope.tiers.flat(), (text, scan) => {
    const mentions = [...text.matchAll(mention)];
    let next = 0;
    return (mentions.length === 0 ? [] : scan()).flatMap((declaration, at, all) => {
      const inside = new Set<string>();
      for (; (mentions[next]?.index ?? Infinity) < (all[at + 1]?.offset ?? text.length); next++) {
        if ((mentions[next]?.index ?? 0) > declaration.offset) inside.add(plain(mentions[next]?.[0] ?? ''));
      }
      if (inside.size === 0 || isPlumbing(declaration.name)) return [];
      return wanted.flatMap(({ model, stem, fields }) => {
        const count = fields.filter((names) => names.some((name) => inside.has(name))).length;
        // One that has the model's name in its own may inherit the rest of the fields.
        if (count > 0 && plain(declaration.name).includes(stem))
          return { ...declaration, model, count: count + fields.length / 2 };
        return count >= Math.max(2, fields.length / 4) ? { ...declaration, model, count } : [];
      });
    });
  });
  return new Map(
    models.map((model) => [
      model,
      found
        .filter((one) => one.model === model && !isTaken(one, model))
        .sort((a, b) => b.count - a.count)
        .slice(0, mostPerModel),
    ]),
  );
}

export interface Likeness {
  candidates: CodeModel[];
  /** The part of the two models' fields that they share. */
  score: number;
}

/** Those that share most with the model, if that is more than half of the two models' fields. */
export function likeliest(model: SpecModel, candidates: CodeModel[], vocabulary: Vocabulary): Likeness {
  const scores = candidates.map(({ fields = [] }) => {
    const { pairs, missing, extra } = pairFields(telling(model.fields), telling(fields), vocabulary);
    // Two shared fields are a coincidence where each side has others.
    const least = missing.length > 0 && extra.length > 0 ? 3 : 2;
    const isDistinct = pairs.length >= least && pairs.some(({ spec }) => !common.test(plain(spec.name)));
    return isDistinct && !pairs.some(haveOtherTags)
      ? (2 * pairs.length) / (2 * pairs.length + missing.length + extra.length)
      : 0;
  });
  const best = Math.max(...scores);
  return { candidates: best > 0.5 ? candidates.filter((_, at) => scores[at] === best) : [], score: best };
}

/** `type: 'added'` against `type: 'removed'` marks two members of a union, however alike the rest is. */
function haveOtherTags({ spec, code }: Pair<Field>): boolean {
  const [wanted, found] = [spec, code].map(({ type }) =>
    type.kind === 'enum' && type.values.length === 1 ? plain(String(type.values[0])) : undefined,
  );
  return wanted !== undefined && found !== undefined && wanted !== found;
}

function telling<F extends Field>(fields: F[]): F[] {
  return fields.filter(({ name }) => !ubiquitous.test(plain(name)));
}
