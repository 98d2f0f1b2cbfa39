import { posix } from 'node:path';
import type { Catalog } from '../code/catalog.js';
import type { Wanted } from '../code/source.js';
import { otherNames } from '../glossary.js';
import type { Declaration, SpecModel } from '../model.js';
import { plain, stemsOf } from '../names.js';
import type { Spec } from '../spec/context.js';

/** Declarations that have an equal claim to be a model. */
export interface Group {
  wanted: Wanted[];
  by: 'name' | 'affix' | 'glossary' | 'fields';
}

/** Finds the declarations that carry a model's name. A list of files is scanned once, and only when a model needs it. */
export class NameIndex {
  readonly #byTier = new Map<number, Declaration[]>();
  readonly #stems: Set<string>;

  constructor(
    private readonly catalog: Catalog,
    private readonly spec: Spec,
  ) {
    const names = spec.models.flatMap((model) => [
      ...this.#namesOf(model),
      ...otherNames(spec.glossary, model.name).synonyms,
    ]);
    this.#stems = new Set(names.map(plain));
  }

  /** The surest group comes first. */
  *groupsFor(model: SpecModel): Generator<Group> {
    const pin = this.spec.pins.get(model.name);
    const names = this.#namesOf(model);
    const path = pin?.path?.split('.');
    const file = pin?.file && posix.normalize(pin.file.replaceAll('\\', '/'));
    const places = file
      ? [() => this.#scan([file])]
      : this.catalog.scope.tiers.map((_, tier) => () => this.#inTier(tier));
    for (const declarations of places) {
      const exact = declarations().filter(({ name }) => names.includes(name));
      yield { by: 'name', wanted: exact.map((found) => ({ ...found, path })) };
      yield { by: 'affix', wanted: this.#like(names, declarations(), model).map((found) => ({ ...found, path })) };
    }
    if (pin) return;
    const { synonyms } = otherNames(this.spec.glossary, model.name);
    for (const declarations of places) yield { by: 'glossary', wanted: this.#like(synonyms, declarations(), model) };
  }

  /** Whether a name in code is more another model's than this one's. */
  isTaken(name: string, model: SpecModel): boolean {
    for (const stem of stemsOf(name)) {
      const owners = this.spec.models.filter((other) => this.#namesOf(other).map(plain).includes(stem));
      if (owners.length > 0) return !owners.includes(model);
    }
    return false;
  }

  #namesOf({ name }: SpecModel): string[] {
    const pinned = this.spec.pins.get(name)?.name;
    return pinned ? [pinned] : [name, ...otherNames(this.spec.glossary, name).allowed];
  }

  #like(names: string[], declarations: Declaration[], model: SpecModel): Declaration[] {
    const stems = names.map(plain);
    return declarations.filter(
      ({ name }) => stemsOf(name).some((stem) => stems.includes(stem)) && !this.isTaken(name, model),
    );
  }

  #inTier(tier: number): Declaration[] {
    const declarations = this.#byTier.get(tier) ?? this.#scan(this.catalog.scope.tiers[tier] ?? []);
    this.#byTier.set(tier, declarations);
    return declarations;
  }

  #scan(files: string[]): Declaration[] {
    // Splitting every name of a large workspace into words would take longer than reading its files.
    const starts = [...this.#stems].map((stem) => stem.replace(/(y|rson)$/, '').replace(/[^\p{L}\p{N}]/gu, '.'));
    const mayBeWanted = new RegExp(`^(?:[itz]|db|tbl)?(?:${starts.join('|')})`, 'u');
    return this.catalog.find(files, (_, scan) =>
      scan().filter(({ name }) => mayBeWanted.test(plain(name)) && stemsOf(name).some((stem) => this.#stems.has(stem))),
    );
  }
}
