import type { Node } from 'jsonc-parser';
import { plainKey } from '#config';
import type { Term } from './context.js';
import { type Document, entries, given, items, mustBe, refuseRepeats, textOf } from './document.js';
import { refuseSlips } from './slips.js';

const termKeys = ['primary', 'synonyms', 'aliases_in_code', 'definition'];

export function readGlossary(document: Document, glossary: Node | undefined): Term[] {
  if (!glossary) return [];
  const terms = given(glossary, 'terms');
  const node = terms && holdsTerms(terms) ? terms : glossary;
  if (node.type === 'array') return items(node).map((item) => readTerm(document, item));
  if (node.type !== 'object')
    throw mustBe(document, node, 'glossary', 'a map such as { "Trip": { "synonyms": ["Route"] } }');
  refuseRepeats(document, entries(node), 'term');
  return entries(node).map(({ name, value }) => readTerm(document, value, name.trim()));
}

/** A glossary may also define the word "terms". */
function holdsTerms(node: Node): boolean {
  return node.type === 'array' || (node.type === 'object' && !termKeys.some((key) => given(node, key)));
}

function readTerm(document: Document, node: Node, key?: string): Term {
  const text = textOf(node);
  if (text !== undefined) {
    const [, word = text, meaning] =
      key === undefined ? (/^(.+?)(?::| [-–—]) (.*)$/s.exec(text) ?? []) : [text, key, text];
    return { primary: word, synonyms: [], aliasesInCode: [], ...(meaning && { definition: meaning }) };
  }
  if (key !== undefined && node.type === 'array')
    return { primary: key, synonyms: names(document, node, key), aliasesInCode: [] };
  if (node.type !== 'object')
    throw mustBe(document, node, key ?? 'A term', 'a definition or { "primary": …, "synonyms": […] }');
  refuseSlips(document, node, termKeys);
  const label = key ?? textOf(given(node, 'term') ?? given(node, 'name'));
  const written = given(node, 'primary');
  if (written?.type !== 'string' && written?.type !== 'boolean' && written)
    throw mustBe(document, written, 'primary', 'a name');
  const primary = textOf(written) || label;
  if (!primary) throw mustBe(document, node, 'A term in a list', '{ "primary": "Trip", … }, with its word');
  const synonyms = ['synonyms', 'aliases'].flatMap((list) => names(document, given(node, list), list));
  // The word that an entry is filed under is another word for it.
  if (label && ![primary, ...synonyms].map(plainKey).includes(plainKey(label))) synonyms.push(label);
  const definition = textOf(given(node, 'definition') ?? given(node, 'description'));
  const aliasesInCode = names(document, given(node, 'aliases_in_code'), 'aliases_in_code');
  return { primary, synonyms, aliasesInCode, ...(definition && { definition }) };
}

function names(document: Document, node: Node | undefined, subject: string): string[] {
  if (!node) return [];
  const parts = node.type === 'array' ? items(node) : [node];
  const wrong = parts.find(({ type }) => type !== 'string');
  if (wrong)
    throw mustBe(
      document,
      wrong,
      wrong === node ? subject : `An entry of ${subject}`,
      wrong === node ? 'a list of names' : 'a name',
    );
  return parts.flatMap((part) => textOf(part)?.split(/\s*,\s*/) ?? []).filter(Boolean);
}
