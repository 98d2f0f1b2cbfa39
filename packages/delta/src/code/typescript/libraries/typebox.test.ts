import { describe } from 'vitest';
import { examples } from '../examples.test-support.js';

const reads = examples({ libraries: true });

describe.each([
  ['TypeBox 0.34', "import { Type, type Static } from '@sinclair/typebox';\n"],
  ['TypeBox 1', "import Type, { type Static } from 'typebox';\n"],
])('%s', (_, header) => {
  reads(
    "a schema gives its fields and none of the library's own",
    `${header}const Trip = Type.Object({ a: Type.String(), b: Type.Optional(Type.Integer()),
       c: Type.Union([Type.Boolean(), Type.Null()]), d: Type.Union([Type.Literal('y'), Type.Literal('x')]),
       e: Type.Array(Type.Object({ f: Type.Number() })), g: Type.Number({ default: 1 }) });
     type Ride = Static<typeof Trip>;`,
    {
      Trip: "a: string; b?: number; c: boolean | null; d: 'x' | 'y'; e: { f: number }[]; g~: number",
      Ride: "a: string; b?: number; c: boolean | null; d: 'x' | 'y'; e: { f: number }[]; g~: number",
    },
  );
  reads(
    'composed schemas are worked out',
    `${header}const Base = Type.Object({ id: Type.String(), n: Type.Number() });
     const Both = Type.Intersect([Base, Type.Object({ ok: Type.Boolean() })]);
     const Picked = Type.Pick(Base, ['id']);
     const Patch = Type.Partial(Type.Omit(Base, ['id']));`,
    { Both: 'id: string; n: number; ok: boolean', Picked: 'id: string', Patch: 'n?: number' },
  );
  reads(
    'a path leads into a schema',
    `${header}const Reply = Type.Object({ trips: Type.Array(Type.Object({ id: Type.String() })) });`,
    { 'Reply.trips': 'id: string' },
  );
  reads(
    'a schema of something other than an object is no model',
    `${header}const Id = Type.String(); const Ids = Type.Array(Id); const At = Type.Record(Id, Id);`,
    { Id: undefined, Ids: undefined, At: undefined },
  );
  reads(
    'a part that cannot be found leaves the schema unresolved',
    `${header}import { Money } from './gone';
     const Priced = Type.Object({ fare: Money });
     const Both = Type.Intersect([Money, Type.Object({ a: Type.String() })]);`,
    { Priced: /"\.\/gone"/, Both: /"\.\/gone"/ },
  );
});
