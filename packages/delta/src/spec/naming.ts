import type { Node } from 'jsonc-parser';
import { didYouMean, RalphError } from '#config';
import type { Context, Pin } from './context.js';
import { type Document, type Entry, entries, given, mustBe, refuseRepeats, textOf } from './document.js';
import { refuseSlips } from './slips.js';

export const namingKeys = ['model_names', 'enforcement'];
const pinKeys = ['name', 'file', 'path'] as const;

export function readNaming(
  document: Document,
  node: Node | undefined,
  models: string[],
): Pick<Context, 'pins' | 'enforcement'> {
  if (node && node.type !== 'object')
    throw mustBe(document, node, 'naming_enforcement', '{ "enforcement": "warn", "model_names": { … } }');
  if (node) refuseSlips(document, node, namingKeys);
  const names = given(node, 'model_names');
  if (names && names.type !== 'object')
    throw mustBe(document, names, 'model_names', 'a map such as { "TripRequest": "Route" }');
  refuseRepeats(document, entries(names), 'name');
  const pins = new Map(entries(names).map((entry) => [entry.name.trim(), readPin(document, entry, models)]));
  return { pins, enforcement: readEnforcement(document, given(node, 'enforcement')) };
}

function readEnforcement(document: Document, node: Node | undefined): Context['enforcement'] {
  if (!node) return 'warn';
  const text = textOf(node)?.toLowerCase();
  if (text === 'warn' || text === 'block') return text;
  const { message } = mustBe(document, node, 'enforcement', '"warn" or "block"');
  throw new RalphError(message + (text ? didYouMean(text, ['warn', 'block']) : ''));
}

function readPin(document: Document, { name, key, value }: Entry, models: string[]): Pin {
  if (!models.includes(name.trim())) {
    const fix = didYouMean(name, models) || " The spec's name is the key, and the code's name is the value.";
    throw new RalphError(
      `${document.at(key)} model_names has ${JSON.stringify(name)}, which is no model of this file.${fix}`,
    );
  }
  const text = textOf(value);
  if (text) return { name: text };
  if (value.type === 'object') refuseSlips(document, value, [...pinKeys]);
  const pin: Pin = {};
  for (const word of pinKeys) {
    const node = given(value, word);
    if (!node) continue;
    const part = textOf(node);
    if (!part) throw mustBe(document, node, `The ${word} of ${name}`, 'text that is not empty');
    pin[word] = word === 'file' ? part.replaceAll('\\', '/').replace(/^\.\//, '') : part;
  }
  if (Object.keys(pin).length > 0) return pin;
  throw mustBe(document, value, `model_names.${name}`, 'a name in code, or an object with "name", "file" or "path"');
}
