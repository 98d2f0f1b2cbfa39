import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeShape } from '../../compare/shapes.js';
import type { CodeModel, Field, Shape } from '../../model.js';
import { createWorkspace, type Read, type TestWorkspace, type Texts } from './workspace.test-support.js';

/**
 * For each declaration, its fields as `summarise` prints them, a pattern for why it is unresolved, or undefined for no
 * model. A key such as `Reply.data.user` reads into an envelope.
 */
type Expected = Record<string, string | RegExp | undefined>;

type Example = (sentence: string, code: string | Texts, expected: Expected) => void;

/** Defines tests that share one read, since starting the compiler costs more than a model. Each has its own folder. */
export function examples(options: { libraries?: boolean; header?: string } = {}): Example {
  const files: Texts = {};
  const paths = new Map<string, string[]>();
  let count = 0;
  let workspace: TestWorkspace;
  let read: Read[];
  beforeAll(async () => {
    workspace = await createWorkspace(files, options);
    read = await workspace.read(({ file, name }) => paths.get(`${file.split('/')[0]}/${name}`));
  });
  afterAll(() => workspace.remove());

  return (sentence, code, expected) => {
    const folder = `example-${++count}/`;
    const texts = typeof code === 'string' ? { 'model.ts': `${options.header ?? 'export {};'}\n${code}` } : code;
    for (const [file, text] of Object.entries(texts)) files[folder + file] = text;
    const keys = Object.keys(expected).map((key) => key.split('.'));
    for (const [name, ...path] of keys) paths.set(folder + name, path);
    test(sentence, () => {
      const actual = keys.map((key) => {
        const found = read.find(({ file, name }) => file.startsWith(folder) && name === key[0]);
        return [key.join('.'), found ? summarise(found.model)?.replaceAll(folder, '') : 'not scanned'];
      });
      const wanted = Object.entries(expected).map(([key, value]): unknown[] => [
        key,
        value instanceof RegExp ? expect.stringMatching(`^unresolved: .*${value.source}`) : value,
      ]);
      expect(Object.fromEntries(actual)).toStrictEqual(Object.fromEntries(wanted));
    });
  };
}

/**
 * A model on one line, nearly as TypeScript would write it. `a~` may count as optional or not, `| ~null` as nullable
 * or not, `(a)` is incidental, `in` tells how it is stored, and `a=b` has the alias b. The model's own aliases lead in brackets.
 */
export function summarise(model: CodeModel | undefined): string | undefined {
  if (!model?.fields) return model && `unresolved: ${model.unresolved}`;
  return (model.aliases ? `[${model.aliases.join(', ')}] ` : '') + listed(model.fields);
}

function listed(fields: Field[]): string {
  const mark = (flag: boolean | undefined, yes: string, either: string): string =>
    flag ? yes : flag === false ? '' : either;
  return fields
    .map(({ name, aliases = [], incidental, optional, nullable, type, stored }) => {
      const names = [name, ...aliases].join('=');
      const key = (incidental ? `(${names})` : names) + mark(optional, '?', '~');
      return `${key}: ${printed(type)}${mark(nullable, ' | null', ' | ~null')}${stored ? ` in ${printed(stored)}` : ''}`;
    })
    .join('; ');
}

function printed(shape: Shape): string {
  if (shape.kind === 'object' && shape.fields) return `{ ${listed(shape.fields)} }`;
  if (shape.kind === 'array' && shape.items.kind === 'object') return `${printed(shape.items)}[]`;
  return describeShape(shape);
}
