import type { Catalog } from '../code/catalog.js';
import { pairFields, type Vocabulary } from '../compare/pairs.js';
import type { CodeModel, SpecModel } from '../model.js';
import { plain, stemsOf } from '../names.js';
import type { Spec } from '../spec/context.js';
import { findByFields, likeliest } from './by-fields.js';
import { type Group, NameIndex } from './by-name.js';

export interface Located {
  candidates: CodeModel[];
  by: Group['by'];
}

/** Finds each model in the code: by its name, then by a synonym, then by its fields. A missing one has no entry. */
export async function locate(catalog: Catalog, spec: Spec, vocabulary: Vocabulary): Promise<Map<SpecModel, Located>> {
  const index = new NameIndex(catalog, spec);
  const located = new Map<SpecModel, Located>();
  const searches = spec.models.map((model) => ({ model, groups: index.groupsFor(model) }));
  for (;;) {
    const round = searches.flatMap(({ model, groups }) => {
      const group = located.has(model) ? undefined : nextWithMembers(groups);
      return group ? { model, ...group } : [];
    });
    if (round.length === 0) break;
    await catalog.read(round.flatMap(({ wanted }) => wanted));
    for (const { model, wanted, by } of round) {
      const candidates = catalog.models(wanted).filter((code) => by === 'name' || mayBe(model, code, vocabulary));
      if (candidates.length > 0) located.set(model, { candidates, by });
    }
  }

  const rest = spec.models.filter((model) => !located.has(model) && !spec.pins.has(model.name));
  if (rest.length === 0) return located;
  const suspects = findByFields(catalog, rest, vocabulary, (found, model) => index.isTaken(found, model));
  await catalog.read([...suspects.values()].flat());
  const claims = [...suspects].map(([model, wanted]) => ({
    model,
    ...likeliest(model, catalog.models(wanted), vocabulary),
  }));
  for (const { model, score, candidates: all } of claims) {
    // A declaration is the rename of the model that it is most like, and of no other.
    const candidates = all.filter(
      (code) => !claims.some((rival) => rival.score > score && rival.candidates.includes(code)),
    );
    // A table's own name counts as much as its variable's.
    const isNamed = candidates.every(({ aliases = [] }) => aliases.flatMap(stemsOf).includes(plain(model.name)));
    if (candidates.length > 0) located.set(model, { candidates, by: isNamed ? 'affix' : 'fields' });
  }
  return located;
}

// A for-of loop would close the generator when it is left.
function nextWithMembers(groups: Iterator<Group, undefined>): Group | undefined {
  for (;;) {
    const { value } = groups.next();
    if (!value || value.wanted.length > 0) return value;
  }
}

/** A similar name with no field in common, such as `Users` for a page of them, is something else. */
function mayBe({ fields }: SpecModel, code: CodeModel, vocabulary: Vocabulary): boolean {
  return !code.fields || fields.length === 0 || pairFields(fields, code.fields, vocabulary).pairs.length > 0;
}
