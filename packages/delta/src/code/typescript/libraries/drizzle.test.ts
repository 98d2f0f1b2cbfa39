import { examples } from '../examples.test-support.js';

const reads = examples({ libraries: true, header: "import * as pg from 'drizzle-orm/pg-core';" });

reads(
  'a table gives its keys with their column names, defaults and nullability',
  `const kind = pg.pgEnum('kind', ['van', 'bus']);
   const stamps = { createdAt: pg.timestamp('created_at').notNull().defaultNow() };
   const trips = pg.pgTable('journeys', { id: pg.serial().primaryKey(), from: pg.text('origin').notNull(), note: pg.text(),
     kind: kind().notNull(), fare: pg.numeric().notNull(), tags: pg.text().array().notNull(),
     where: pg.jsonb().$type<{ lat: number }>().notNull(), ...stamps });`,
  {
    trips:
      "[journeys] createdAt=created_at~: datetime; id~: number; from=origin: string; note~: string | null; kind: 'bus' | 'van'; fare: decimal; tags: string[]; where: { lat: number }",
    kind: undefined,
  },
);
reads(
  "a row's type agrees with its table",
  `import type { InferSelectModel } from 'drizzle-orm';
   const trips = pg.pgTable('trips', { id: pg.serial().primaryKey(), note: pg.text('remark') });
   type Trip = typeof trips.$inferSelect;
   type Ride = InferSelectModel<typeof trips>;`,
  { Trip: 'id~: number; note=remark~: string | null', Ride: 'id~: number; note=remark~: string | null' },
);
reads(
  "SQLite's modes and a custom type give the type in code and the one that is stored",
  `import { customType, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
   const list = customType<{ data: string[] }>({ dataType: () => 'text' });
   const trips = sqliteTable('trips', { paid: integer({ mode: 'boolean' }).notNull(),
     at: integer({ mode: 'timestamp' }).notNull(), stops: list().notNull(),
     tags: text({ mode: 'json' }).$type<string[]>().notNull() });`,
  { trips: 'paid: boolean in number; at: datetime in number; stops: string[] in custom; tags: string[] in string' },
);
reads(
  'tables that refer to each other are both read',
  `const riders = pg.pgTable('riders', { id: pg.integer().notNull(), last: pg.integer().references((): pg.AnyPgColumn => trips.id) });
   const trips = pg.pgTable('trips', (t) => ({ id: t.integer().notNull(), rider: t.integer().notNull().references(() => riders.id) }));`,
  { riders: 'id: number; last~: number | null', trips: 'id: number; rider: number' },
);
reads(
  'columns spread from a file that is missing leave the table unresolved',
  `import { stamps } from './gone';\nconst trips = pg.pgTable('trips', { id: pg.text(), ...stamps });`,
  { trips: /"\.\/gone"/ },
);
reads(
  'tables that refer to each other without an annotation are read, or else unresolved',
  `const riders = pg.pgTable('riders', { id: pg.integer().notNull(), last: pg.integer().references(() => trips.id) });
   const trips = pg.pgTable('trips', { id: pg.integer().notNull(), rider: pg.integer().references(() => riders.id) });
   const vans = pg.pgTable('vans', { id: pg.integer().notNull(), stop: pg.integer().references(() => stops.id) });
   const stops = pg.pgTable('stops', (t) => ({ id: t.integer().notNull(), van: t.integer().references(() => vans.id) }));`,
  {
    riders: 'id: number; last~: number | null',
    trips: 'id: number; rider~: number | null',
    vans: 'id: number; stop~: number | null',
    stops: /the type of stops cannot be worked out/,
  },
);
