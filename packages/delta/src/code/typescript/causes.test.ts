import { describe } from 'vitest';
import { examples } from './examples.test-support.js';

const reads = examples();

describe('without node_modules', () => {
  const install = (name) => new RegExp(`model.ts:2 imports "${name}", which cannot be found. Install the workspace's`);
  reads(
    'a schema and what is inferred from it name the package to install',
    `import { z } from 'zod';
     const schema = z.object({ id: z.string() });
     type Trip = z.infer<typeof schema>;
     interface Task extends z.infer<typeof schema> { own: string }`,
    { schema: install('zod'), Trip: install('zod'), Task: install('zod') },
  );
  reads(
    'Pick invents no field, and Omit and extends lose none in silence',
    `import { Base, Mapped } from 'bases';
     type Picked = Pick<Base, 'ghost'>;
     type Omitted = Omit<Base, 'x'> & { own: string };
     interface Extended extends Base { own: string }
     class Child extends Base { own = '' }
     class Update extends Mapped(Child) {}
     class Acting extends Base { act() {} }`,
    Object.fromEntries(
      ['Picked', 'Omitted', 'Extended', 'Child', 'Update', 'Acting'].map((name) => [name, install('bases')]),
    ),
  );
  reads(
    "a field's type that cannot be found is not taken for any",
    `import type { Money } from 'money';
     interface Plain { fare: Money }
     interface Listed { fares: Money[] | null }
     interface Inline { price: { fare: Money } }
     type Alias = Money;
     interface Aliased { fare?: Alias }`,
    { Plain: install('money'), Listed: install('money'), Inline: install('money'), Aliased: install('money') },
  );
  reads(
    'a package that only decorators, methods and other declarations need is not missed',
    `import { Column, Query, Saved } from 'orm';
     class Trip implements Saved { @Column() id: string; private query: Query; find(): Query { return Query.all(); } }
     interface Other { query: Query }`,
    { Trip: 'id: string' },
  );
  reads("Node's own types ask for their typings", 'interface Scan { image: Buffer }', {
    Scan: /uses Buffer, which cannot be found\. Install @types\/node\./,
  });
});

describe('a syntax error', () => {
  reads('inside a model gives its line', 'interface Trip {\n  id: string;\n  fare: ;\n}', {
    Trip: /model\.ts:4 has a syntax error \(Type expected\)/,
  });
  reads(
    'that closes a model early does not pass for missing fields',
    'interface Trip { id: string; }\n fare: number; }',
    {
      Trip: /model\.ts:3 has a syntax error/,
    },
  );
  reads(
    'that swallows a model does not pass for a missing model',
    'function open() {\nexport interface Trip { id: string }',
    {
      Trip: /has a syntax error/,
    },
  );
  reads(
    'in a base is reported where it is',
    {
      'base.ts': 'export interface Base { id string }',
      'trip.ts': "import { Base } from './base';\nexport interface Trip extends Base { fare: number }",
    },
    { Trip: /base\.ts:1 has a syntax error/ },
  );
  reads('in another declaration does no harm', 'interface Trip { id: string }\nfunction later() { return 1 +; }', {
    Trip: 'id: string',
  });
});

describe('a base that is not there', () => {
  reads('is named when nothing declares it', 'interface Trip extends Nowhere { id: string }', {
    Trip: /model\.ts:2 uses Nowhere, which cannot be found\. Import or declare it\./,
  });
  reads(
    'is named when its file does not export it',
    {
      'base.ts': 'export const other = 1;',
      'trip.ts': "import { Base } from './base';\nexport interface Trip extends Base {}",
    },
    { Trip: /trip\.ts:1 imports Base from "\.\/base", which does not export it/ },
  );
  reads(
    'is traced to the barrel that has lost its file',
    {
      'all.ts': "export * from './made';",
      'trip.ts': "import { Base } from './all';\nexport interface Trip extends Base {}",
    },
    { Trip: /all\.ts:1 imports "\.\/made", which cannot be found\. Correct the path, or generate the file\./ },
  );
  reads('is reported when it is any', 'declare const Base: any;\nclass Trip extends Base { id = 1 }', {
    Trip: /extends something of type any/,
  });
  reads(
    'is reported when a module is declared without its contents',
    {
      'loose.d.ts': "declare module 'untyped-base';",
      'trip.ts': "import { Base } from 'untyped-base';\nexport class Trip extends Base { id = 1 }",
    },
    { Trip: /trip\.ts:2 extends something of type any/ },
  );
  reads('is reported when it is the model itself', 'type Loop = Knot & { a: 1 };\ntype Knot = Loop & { b: 1 };', {
    Loop: /cannot be worked out/,
  });
});
