import { unescape } from 'node:querystring';
import type { Node } from 'jsonc-parser';
import { didYouMean, RalphError } from '#config';
import { type Document, entries, items, textOf } from './document.js';

/** What a definition is read against. */
export interface Scope extends Document {
  models: Map<string, Node>;
  names: ReadonlySet<string>;
  nameOf: Map<Node, string>;
  /** In OpenAPI every object is a schema. In CONTEXT.json it may be a map of fields. */
  isOpenApi: boolean;
}

export interface Target {
  /** Where the target is declared under a name, and is no mere part of another schema. */
  name?: string;
  node: Node;
}

/** What a `$ref` points at. Undefined for another file, which is never opened. */
export function resolve(scope: Scope, reference: Node): Target | undefined {
  const text = textOf(reference) ?? '';
  const model = (name = ''): Target | undefined => {
    const node = scope.models.get(name);
    return node && { name, node };
  };
  if (!text.startsWith('#')) return model(text);
  const steps = text.split('/').slice(1).map(unescaped);
  // A schema that was pasted in as a model still counts its pointers from itself.
  const own = ancestors(reference).find((node) => scope.nameOf.has(node));
  if (steps.length === 0) return model(text === '#' ? own && scope.nameOf.get(own) : text.slice(1));
  const isNamed = /^(models|schemas|\$defs|definitions)$/.test(steps.at(-2) ?? '');
  const name = steps.at(-1) ?? '';
  const node = (own && follow(own, steps)) ?? follow(scope.root, steps);
  if (node) return { node, ...(isNamed && { name }) };
  if (isNamed && scope.models.has(name)) return model(name);
  const siblings = entries(follow(scope.root, steps.slice(0, -1))).map((entry) => entry.name);
  const fix = didYouMean(name, [...siblings, ...scope.names]) || ' Declare it, or correct the reference.';
  throw new RalphError(`${scope.at(reference)} ${JSON.stringify(text)} points at nothing in this file.${fix}`);
}

export function inOtherFile({ at }: Document, reference: Node): RalphError {
  return new RalphError(
    `${at(reference)} takes fields from ${JSON.stringify(reference.value)}, and other files are not read. Copy that schema into this file, or bundle the document.`,
  );
}

function follow(start: Node, steps: string[]): Node | undefined {
  return steps.reduce<Node | undefined>(
    (node, step) => (node?.type === 'object' ? valuesOf(node).get(step) : items(node)[Number(step)]),
    start,
  );
}

// A large document has thousands of references into one object of a thousand keys.
const indexes = new WeakMap<Node, Map<string, Node>>();

function valuesOf(object: Node): Map<string, Node> {
  const values = indexes.get(object) ?? new Map(entries(object).map(({ name, value }) => [name, value]));
  indexes.set(object, values);
  return values;
}

function ancestors({ parent }: Node): Node[] {
  return parent ? [parent, ...ancestors(parent)] : [];
}

function unescaped(step: string): string {
  return unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
}
