import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const filesPerLibrary = 50;
export const modelCount = 50;

/**
 * Writes an Nx-shaped workspace with a CONTEXT.json. Each library has a barrel, an alias and files of about 90 lines,
 * and imports the library before it. The models are spread over the libraries and take their bases through barrels.
 */
export function generateWorkspace(root: string, fileCount: number): void {
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  };
  const libraries = range(fileCount / filesPerLibrary);
  const homeOf = (model: number): number => 1 + Math.floor((model * (libraries.length - 1)) / modelCount);
  for (const library of libraries) {
    const models = range(modelCount).filter((model) => homeOf(model) === library);
    const features = range(filesPerLibrary - models.length - 2);
    const files = [
      ...features.map((at) => [`feature-${at}`, feature(library, at)] as const),
      // Last in the barrel, and not named after what it exports: the worst place for a search by text.
      ['shared', bases(library)] as const,
      ...models.map((model) => [`booking-${model}`, booking(model, library - 1)] as const),
    ];
    for (const [name, text] of files) write(`libs/lib-${library}/src/lib/${name}.ts`, text);
    write(`libs/lib-${library}/src/index.ts`, files.map(([name]) => `export * from './lib/${name}';\n`).join(''));
  }
  const paths = Object.fromEntries(libraries.map((at) => [`@shop/lib-${at}`, [`./libs/lib-${at}/src/index.ts`]]));
  const options = { strict: true, module: 'preserve', target: 'es2022', lib: ['es2022', 'dom'], types: [], paths };
  write('tsconfig.base.json', JSON.stringify({ compilerOptions: options }));
  write('tsconfig.json', JSON.stringify({ extends: './tsconfig.base.json', include: ['libs'] }));
  for (const at of libraries) {
    write(`libs/lib-${at}/tsconfig.json`, JSON.stringify({ extends: '../../tsconfig.base.json', files: [] }));
  }
  const models = Object.fromEntries(range(modelCount).map((model) => [`Booking${model}`, specified]));
  write('CONTEXT.json', JSON.stringify({ models }));
}

const specified = {
  id: 'string',
  createdAt: 'datetime',
  'createdBy?': 'string',
  origin: 'string',
  seats: 'number',
  note: 'string | null',
  paid: 'boolean',
  stops: 'string[]',
  fare: 'Money',
};

function bases(library: number): string {
  return `export interface Audited${library}<Key = string> {
  id: Key;
  createdAt: Date;
  createdBy?: string;
}
export interface Secret${library} extends Audited${library} {
  token: string;
}
export abstract class Stored${library} {
  id!: string;
  createdAt!: Date;
  createdBy?: string;
}
export interface Money${library} {
  cents: number;
}
`;
}

function booking(model: number, library: number): string {
  const heads = [
    `interface Booking${model} extends Audited${library}`,
    `type Booking${model} = Audited${library}<string> &`,
    `type Booking${model} = Omit<Secret${library}, 'token'> &`,
    `interface Booking${model} extends Pick<Secret${library}, 'id' | 'createdAt' | 'createdBy'>`,
    `class Booking${model} extends Stored${library}`,
  ];
  const names = ['type Audited', 'type Money', 'type Secret', 'Stored'].map((name) => name + library);
  return `import { ${names.join(', ')} } from '@shop/lib-${library}';

export ${heads[model % heads.length]} {
  origin: string;
  seats: number;
  note: string | null;
  paid: boolean;
  stops: string[];
  fare: Money${library};
}
`;
}

function feature(library: number, at: number): string {
  const id = `${library}x${at}`;
  const earlier = `${library - 1}x${at % 40}`;
  const steps = range(6).map(
    (step) => `  step${step}(input: Input${id}): number {
    const kept = this.items.filter((item) => item.weight > ${step} && item.label !== input.label);
    if (kept.length === 0) {
      return ${library > 0 ? `score${earlier}(input.weight)` : 'input.weight'};
    }
    const total = kept.reduce((sum, item) => sum + item.weight, 0);
    this.seen.set(input.label, total);
    return total / kept.length;
  }
`,
  );
  return `${library > 0 ? `import { score${earlier} } from '@shop/lib-${library - 1}';` : ''}

export interface Input${id} {
  label: string;
  weight: number;
  tags?: string[];
}

export type Outcome${id} = { ok: true; value: number } | { ok: false; reason: string };

export function score${id}(weight: number): number {
  const scaled = Math.round(weight * ${at + 1});
  return scaled > 100 ? 100 : scaled;
}

export function check${id}(input: Input${id}): Outcome${id} {
  if (input.weight < 0) {
    return { ok: false, reason: \`\${input.label} weighs less than nothing\` };
  }
  return { ok: true, value: score${id}(input.weight) };
}

export function heaviest${id}(inputs: Input${id}[]): Input${id} | undefined {
  let found: Input${id} | undefined;
  for (const input of inputs) {
    if (!found || input.weight > found.weight) found = input;
  }
  return found;
}

export class Feature${id}Service {
  private readonly seen = new Map<string, number>();

  constructor(private readonly items: Input${id}[]) {}

${steps.join('\n')}}
`;
}

function range(length: number): number[] {
  return Array.from({ length }, (_, at) => at);
}
