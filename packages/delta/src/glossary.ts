import { plain } from './names.js';
import type { Term } from './spec/context.js';

export interface OtherNames {
  /** What the code may call it. */
  allowed: string[];
  /** What means the same, but is a rename. */
  synonyms: string[];
}

export function otherNames(glossary: Term[], name: string): OtherNames {
  const terms = glossary.filter(({ primary, synonyms }) =>
    [primary, ...synonyms].some((word) => plain(word) === plain(name)),
  );
  return {
    allowed: terms.flatMap(({ aliasesInCode }) => aliasesInCode),
    synonyms: terms
      .flatMap(({ primary, synonyms }) => [primary, ...synonyms])
      .filter((word) => plain(word) !== plain(name)),
  };
}
