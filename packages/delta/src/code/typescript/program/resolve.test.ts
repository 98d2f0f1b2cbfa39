import { describe, expect, onTestFinished, test } from 'vitest';
import { examples, summarise } from '../examples.test-support.js';
import { createWorkspace } from '../workspace.test-support.js';

const base = 'export interface Base { id: string }';
const tripFrom = (specifier) =>
  `import type { Base } from '${specifier}';\nexport interface Trip extends Base { fare: number }`;
const Trip = 'id: string; fare: number';
const json = JSON.stringify;

describe('an import is followed', () => {
  const reads = examples();
  reads(
    "through the path aliases of a base configuration, though the project's own includes nothing",
    {
      'tsconfig.base.json':
        '{ // Aliases\n "compilerOptions": { "paths": { "@shop/base": ["./libs/base/index.ts"], } } }',
      'app/tsconfig.json': json({ extends: '../tsconfig.base.json', files: [], include: [] }),
      'app/trip.ts': tripFrom('@shop/base'),
      'libs/base/index.ts': base,
    },
    { Trip },
  );
  reads(
    'with the aliases of the project that it stands in',
    {
      'app/tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
      'app/src/base.ts': 'export interface Base { wrong: string }',
      'app/src/trip.ts': tripFrom('../../lib'),
      'lib/tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
      'lib/index.ts': "export * from '@/base';",
      'lib/src/base.ts': base,
    },
    { Trip },
  );
  reads(
    'from baseUrl, and null is kept where the project is not strict',
    {
      'tsconfig.json': json({ compilerOptions: { baseUrl: '.', strict: false, noLib: true } }),
      'src/base.ts': 'export interface Base { id: string | null; n: number }',
      'src/trip.ts': "import { Base } from 'src/base';\nexport type Trip = Omit<Base, 'n'>;",
    },
    { Trip: 'id: string | null' },
  );
  reads('from a .js ending to its source', { 'base.ts': base, 'trip.mts': tripFrom('./base.js') }, { Trip });
  reads(
    "through a package's own imports",
    { 'package.json': json({ imports: { '#base': './base.ts' } }), 'base.ts': base, 'trip.ts': tripFrom('#base') },
    { Trip },
  );
  reads(
    'through barrels that nest, rename and lead in a circle',
    {
      'index.ts': "export * from './other';\nexport * from './inner';",
      'other.ts': "export * from './index';\n// Not the Base.\nexport const BaseRate = 1;",
      'inner/index.ts': "export type { Keyed as Base } from './keyed';",
      'inner/keyed.ts': 'interface Keyed { id: string }\nexport { Keyed };',
      'trip.ts': tripFrom('.'),
    },
    { Trip },
  );
  reads(
    'as a namespace, a default and an import type',
    {
      'index.ts': "export * as shapes from './base';\nexport { default } from './dated';",
      'base.ts': base,
      'dated.ts': 'export default class { at!: Date }',
      'trip.ts': `import Dated, * as all from './index';
        export interface Trip extends all.shapes.Base { fare: number }
        export class Stop extends Dated {}
        export type Ride = import('./base').Base;`,
    },
    { Trip, Stop: 'at: datetime', Ride: 'id: string' },
  );
  reads(
    "to what a getter's method returns",
    {
      'rate.ts': 'export const rate = 2;',
      'trip.ts':
        "import { rate } from './rate';\nexport class Trip { get fare() { return this.#sum(); } #sum() { return rate; } }",
    },
    { Trip: '(fare): number' },
  );
});

describe('what is declared without an import', () => {
  const reads = examples();
  reads('may be a type of the DOM', 'interface Upload { file: File; link: URL }', {
    Upload: 'file: File; link: string',
  });
  reads(
    'adds fields through declare module',
    {
      'trip.ts': 'export interface Trip { id: string }',
      'tips.ts': "import './trip';\ndeclare module './trip' { interface Trip { tip: number } }",
    },
    { Trip: 'tip: number; id: string' },
  );
  reads(
    'adds fields to a base behind a barrel',
    {
      'base.ts': base,
      'index.ts': "export * from './base';",
      'a-plugin.ts': "export {};\ndeclare module './base' { interface Base { tenant: string } }",
      'trip.ts': tripFrom('./index'),
    },
    { Trip: `tenant: string; ${Trip}` },
  );
  reads(
    'is inherited from a global interface, however that is declared',
    {
      'a.d.ts': 'interface Audited { by: string }',
      'b.ts': 'export {};\ndeclare global { interface Owned { owner: string } }',
      'c.ts': 'interface Versioned { version: number }',
      'trip.ts': 'export interface Trip extends Audited, Owned {}\nexport interface Stop extends Versioned {}',
    },
    { Trip: 'by: string; owner: string', Stop: 'version: number' },
  );
  reads(
    'is found in typings outside the scope that the tsconfig includes',
    {
      'tsconfig.json': json({ include: ['**/*'] }),
      'unlisted.d.ts':
        "interface Tracked { trace: string }\ndeclare module 'legacy' { export interface Base { id: string } }",
      'trip.ts': `${tripFrom('legacy')}\nexport interface Stop extends Tracked {}`,
    },
    { Trip, Stop: 'trace: string' },
  );
  reads(
    'merges with what another script declares, as the compiler does',
    { 'a.ts': 'interface Fare { a: string }', 'b.ts': 'interface Fare { b: string }' },
    { Fare: 'b: string; a: string' },
  );
});

test('a linked workspace package is read from its source, built or not', async () => {
  const built = { types: './dist/index.d.ts', default: './dist/index.js' };
  const packages = {
    source: { 'package.json': json({ main: './src/index.ts' }) },
    unbuilt: { 'package.json': json({ exports: { '.': built } }) },
    stale: { 'package.json': json(built), 'dist/index.d.ts': 'export interface Base { old: string }' },
    configured: {
      'package.json': json({ types: './made/index.d.ts' }),
      'tsconfig.lib.json': json({ compilerOptions: { outDir: 'made', rootDir: 'src' } }),
    },
    conditional: {
      'package.json': json({ exports: { '.': { '@shop/source': './src/index.ts', default: './x.js' } } }),
    },
  };
  const workspace = await createWorkspace({
    'tsconfig.json': json({ compilerOptions: { customConditions: ['@shop/source'] } }),
  });
  onTestFinished(workspace.remove);
  for (const [name, files] of Object.entries(packages)) {
    for (const [file, text] of Object.entries({ ...files, 'src/index.ts': base })) {
      workspace.write({ [`libs/${name}/${file}`]: text });
    }
    workspace.link(`node_modules/@shop/${name}`, `libs/${name}`);
    workspace.write({ [`${name}.ts`]: tripFrom(`@shop/${name}`) });
  }
  const trips = (await workspace.read()).filter(({ name }) => name === 'Trip');
  expect(trips.map(({ model }) => [summarise(model), model.fields?.[0].file])).toEqual(
    Object.keys(packages).map((name) => [Trip, `libs/${name}/src/index.ts`]),
  );
});
