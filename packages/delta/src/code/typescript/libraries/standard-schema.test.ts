import { describe } from 'vitest';
import { examples } from '../examples.test-support.js';

const reads = examples({ libraries: true });

describe.each([
  ['zod 3', 'zod3'],
  ['zod 4', 'zod'],
])('%s', (_, module) => {
  const header = `import { z } from '${module}';\n`;
  reads(
    'optional, nullable and a default are told apart',
    `${header}const Trip = z.object({ a: z.string(), b: z.number().optional(), c: z.date().nullable(),
       d: z.boolean().nullish(), e: z.enum(['y', 'x']).default('x'), f: z.array(z.object({ g: z.string() })) });`,
    { Trip: "a: string; b?: number; c: datetime | null; d?: boolean | null; e~: 'x' | 'y'; f: { g: string }[]" },
  );
  reads(
    'composed schemas are worked out',
    `${header}const Base = z.object({ id: z.string(), at: z.date() });
     const Extended = Base.extend({ fare: z.number() });
     const Merged = Base.merge(z.object({ tip: z.number() }));
     const Picked = Extended.pick({ fare: true });
     const Patch = Base.omit({ at: true }).partial();
     const Spread = z.object({ ...Base.shape, n: z.number() }).refine((value) => value.n > 0);
     const Loose = Base.passthrough();`,
    {
      Extended: 'id: string; at: datetime; fare: number',
      Merged: 'id: string; at: datetime; tip: number',
      Picked: 'fare: number',
      Patch: 'id?: string',
      Spread: 'id: string; at: datetime; n: number',
      Loose: 'id: string; at: datetime',
    },
  );
  reads(
    'an inferred type agrees with its schema on defaults',
    `${header}const schema = z.object({ seats: z.number().default(1), note: z.string().optional() });
     type Trip = z.infer<typeof schema>;
     interface Ride extends z.infer<typeof schema> { id: string }`,
    { Trip: 'seats~: number; note?: string', Ride: 'seats~: number; note?: string; id: string' },
  );
  reads(
    'a path leads into a schema',
    `${header}const Reply = z.object({ trips: z.array(z.object({ seats: z.number().default(1) })) });`,
    { 'Reply.trips': 'seats~: number' },
  );
  reads(
    'a schema of something other than an object is no model',
    `${header}const Id = z.string(); const Kind = z.enum(['a']); const List = z.array(z.string()); const Rest = z.any();`,
    { Id: undefined, Kind: undefined, List: undefined, Rest: undefined },
  );
  reads(
    'a part that cannot be found leaves the schema unresolved',
    `${header}import { Base, money } from './gone';
     const Extended = Base.extend({ a: z.string() });
     const Spread = z.object({ ...Base.shape, a: z.string() });
     const Priced = z.object({ fare: money });
     type Inferred = z.infer<typeof Priced>;`,
    { Extended: /"\.\/gone"/, Spread: /"\.\/gone"/, Priced: /"\.\/gone"/, Inferred: /"\.\/gone"/ },
  );
});

reads(
  'valibot is read with its pipes and composition',
  `import * as v from 'valibot';
   const Base = v.object({ id: v.pipe(v.string(), v.uuid()), note: v.optional(v.string()), at: v.nullable(v.date()) });
   const Trip = v.object({ ...v.omit(Base, ['at']).entries, kind: v.optional(v.picklist(['van', 'bus']), 'van') });
   type Ride = v.InferOutput<typeof Base>;`,
  {
    Base: 'id: string; note?: string; at: datetime | null',
    Trip: "id: string; note?: string; kind~: 'bus' | 'van'",
    Ride: 'id: string; note?: string; at: datetime | null',
  },
);
reads(
  'arktype is read with its string syntax and composition',
  `import { type } from 'arktype';
   const Base = type({ id: 'string', 'note?': 'string', at: 'Date | null', seats: 'number = 1' });
   const Trip = Base.pick('id').and({ kind: "'van' | 'bus'" });
   type Ride = typeof Base.infer;`,
  {
    Base: 'id: string; note?: string; at: datetime | null; seats~: number',
    Trip: "id: string; kind: 'bus' | 'van'",
    Ride: 'id: string; note?: string; at: datetime | null; seats~: number',
  },
);
reads(
  "a getter of zod's is a field like any other",
  `import { z } from 'zod';
   const Stop = z.object({ get place() { return z.string(); } });`,
  { Stop: 'place: string' },
);
