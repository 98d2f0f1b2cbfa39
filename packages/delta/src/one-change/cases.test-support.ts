import fc from 'fast-check';

export const types = ['string', 'number', 'boolean', 'date', 'enum', 'list'] as const;
export type Type = (typeof types)[number];
export type Presence = 'required' | 'optional' | 'nullable';

export interface Column {
  name: string;
  /** A list holds strings. */
  type: Type;
  /** Of an enum, sorted. */
  values: string[];
  presence: Presence;
}

export interface Model {
  name: string;
  fields: Column[];
}

/** What a style of code can say, and how it spells a field. */
export interface Abilities {
  presences: Presence[];
  isSnakeCase?: boolean;
}

export const changes = [
  'none',
  'model missing',
  'model renamed',
  'field missing',
  'field extra',
  'field renamed',
  'type',
  'optional',
  'nullable',
  'spelling',
] as const;
export type Change = (typeof changes)[number];

/** A model as the spec and the code have it, which differ by one change. */
export interface Case {
  change: Change;
  spec: Model;
  code?: Model;
  /** The field that the change concerns, on each side. */
  field: { spec: Column; code: Column };
  /** The glossary entry that explains a rename, where its likeness does not. */
  term?: { primary: string; synonyms: string[] };
}

const modelNouns = [
  ['Trip', 'Trips'],
  ['Category', 'Categories'],
  ['Address', 'Addresses'],
  ['Box', 'Boxes'],
  ['Person', 'People'],
  ['LineItem', 'LineItems'],
] as const;
const fieldNouns = ['seats', 'origin', 'due at', 'is open', 'fare', 'home page url', 'notes', 'rank', 'zip code'];
const affixes = ['I$1', '$1Entity', '$1Schema', '$1Model', '$1Dto', '$2', '$2Table'];

/** Code may be narrower than a string and may hold a date as text. A string that is named as a time may be a date. */
function isTolerated({ name, type }: Column, inCode: Type): boolean {
  if (type === 'string') return inCode === 'enum' || (inCode === 'date' && name.endsWith(' at'));
  return type === 'date' && inCode === 'string';
}

/** `serial` gives each case a word of its own, so that many can share a workspace without being taken for each other. */
export function arbitraryCase(serial: number, change: Change, abilities: Abilities): fc.Arbitrary<Case> {
  const word = wordFor(serial);
  const column = fc
    .record({
      name: fc.constantFrom(...fieldNouns).map((noun) => `${word} ${noun}`),
      type: fc.constantFrom(...types),
      values: fc.subarray(['closed', 'draft', 'on_hold', 'open'], { minLength: 2 }),
      presence: fc.constantFrom(...abilities.presences),
    })
    // Prisma has no other list.
    .map((one): Column => (one.type === 'list' ? { ...one, presence: 'required' } : one));
  return fc
    .record({
      nouns: fc.constantFrom(...modelNouns),
      columns: fc.uniqueArray(column, { minLength: 4, maxLength: 6, selector: ({ name }) => name }),
      at: fc.nat(3),
      otherType: fc.constantFrom(...types),
      affix: fc.constantFrom(...affixes),
      variant: fc.boolean(),
    })
    .filter(({ columns, at, otherType }) => {
      const field = columns[at] as Column;
      const { type } = field;
      if (change === 'type') return (type !== otherType || type === 'enum') && !isTolerated(field, otherType);
      return type !== 'list' || (change !== 'optional' && change !== 'nullable');
    })
    .map((drawn) => toCase(word, change, abilities, drawn));
}

interface Drawn {
  nouns: readonly [string, string];
  columns: Column[];
  at: number;
  otherType: Type;
  affix: string;
  /** Which of two ways a change goes. */
  variant: boolean;
}

function toCase(word: string, change: Change, abilities: Abilities, drawn: Drawn): Case {
  const { nouns, columns, at, affix, variant } = drawn;
  const [name = '', plural = ''] = nouns.map((noun) => capital(word) + noun);
  const [inSpec, inCode] = changedField(change, abilities, drawn);
  const spell = (one: Column, isSnakeCase = false): Column => ({
    ...one,
    name: isSnakeCase ? one.name.replaceAll(' ', '_') : one.name.replace(/ (.)/g, (_, first: string) => capital(first)),
  });
  const side = (field: Column, isLeftOut: boolean, isSnakeCase?: boolean): Column[] =>
    columns
      .flatMap((one, index) => (index !== at ? one : isLeftOut ? [] : field))
      .map((one) => spell(one, isSnakeCase));

  const isSpecSnakeCase = change === 'spelling' ? !abilities.isSnakeCase : abilities.isSnakeCase;
  const field = { spec: spell(inSpec, isSpecSnakeCase), code: spell(inCode, abilities.isSnakeCase) };
  const names: Partial<Record<Change, string>> = {
    'model renamed': `${capital(word)}Voyage`,
    spelling: `${name} ${plural}`.replace(/(\w+) (\w+)/, affix),
  };
  const code = { name: names[change] ?? name, fields: side(inCode, change === 'field missing', abilities.isSnakeCase) };
  const terms: Partial<Record<Change, Case['term']>> = {
    'model renamed': { primary: name, synonyms: [code.name] },
    'field renamed': { primary: field.spec.name, synonyms: [field.code.name] },
  };
  return {
    change,
    spec: { name, fields: side(inSpec, change === 'field extra', isSpecSnakeCase) },
    code: change === 'model missing' ? undefined : code,
    field,
    term: variant ? terms[change] : undefined,
  };
}

function changedField(change: Change, { presences }: Abilities, drawn: Drawn): [spec: Column, code: Column] {
  const field = drawn.columns[drawn.at] as Column;
  const required: Column = { ...field, presence: 'required' };
  switch (change) {
    case 'field renamed':
      return [field, { ...field, name: drawn.variant ? field.name.replace(/ .*/, ' other') : `${field.name} given` }];
    case 'type':
      return [required, { ...required, type: drawn.otherType, values: [...field.values, 'void'] }];
    case 'optional':
    case 'nullable': {
      const loose = { ...field, presence: change };
      return drawn.variant && presences.includes(change) ? [required, loose] : [loose, required];
    }
    default:
      return [field, field];
  }
}

function wordFor(serial: number): string {
  const syllables = ['ba', 'de', 'fi', 'go', 'ku', 'la', 'me', 'ni', 'po', 'ru'];
  return String(serial)
    .padStart(3, '0')
    .replace(/\d/g, (digit) => syllables[Number(digit)] ?? '');
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
