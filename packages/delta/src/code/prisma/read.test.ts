import { describe, expect, test } from 'vitest';
import { outline, readModels, savedForms } from '../source.test-support.js';

const read = (schema, paths) => readModels({ 'schema.prisma': schema }, paths);

describe('fields', () => {
  test('each scalar has its shape, and JSON and unsupported columns have none', async () => {
    const { Sample } = await read(`model Sample {
      a String
      b Boolean
      c Int
      d BigInt
      e Float
      f Decimal @db.Decimal(10, 2)
      g DateTime
      h Bytes
      i Json
      j Unsupported("geometry(Point, 4326)")?
      k String[]
    }`);
    expect(outline(Sample)).toEqual({
      a: 'string, required, not null',
      b: 'boolean, required, not null',
      c: 'number, required, not null',
      d: 'number, required, not null',
      e: 'number, required, not null',
      f: 'decimal, required, not null',
      g: 'datetime, required, not null',
      h: 'bytes, required, not null',
      i: 'unknown Json, required, not null',
      j: 'unknown Unsupported("geometry(Point, 4326)"), nullable',
      k: 'string[]',
    });
  });

  test('a field that the database fills in is neither required nor optional', async () => {
    const { Trip } = await read(`model Trip {
      id String @id @default(dbgenerated("gen_random_uuid()")) @db.Uuid
      changed DateTime @updatedAt
      note String?
    }`);
    expect(outline(Trip)).toEqual({ id: 'string, not null', changed: 'datetime, not null', note: 'string, nullable' });
  });

  test('@map and @@map give other names, and the map of a constraint does not', async () => {
    const { Trip } = await read(`model Trip {
      id Int @id(map: "trip_key") @map("trip_no")
      from String @map(name: "origin")
      @@unique([id, from], map: "trip_unique")
      @@map("journeys")
    }`);
    expect(Trip.aliases).toEqual(['journeys']);
    expect(Trip.fields.map(({ aliases }) => aliases)).toEqual([['trip_no'], ['origin']]);
  });

  test('a relation and an ignored field are incidental, and a composite type is not', async () => {
    const { Trip } = await read(`
      model Trip {
        driver Driver? @relation("driven", fields: [driverId], references: [id], onDelete: SetNull)
        driverId Int?
        riders Driver[]
        place Place
        old String @ignore
      }
      model Driver { id Int @id }
      type Place { lat Float }`);
    expect(outline(Trip)).toEqual({
      driver: 'Driver, nullable, incidental',
      driverId: 'number, nullable',
      riders: 'Driver[], incidental',
      place: 'Place, required, not null',
      old: 'string, required, not null, incidental',
    });
  });

  test('an enum gives its values', async () => {
    const { Trip } = await read(`model Trip {\n state State @default(OPEN)\n}
      enum State {
        OPEN @map("o") // the first
        CLOSED
        @@map("states")
      }`);
    expect(outline(Trip)).toEqual({ state: "'CLOSED' | 'OPEN', not null" });
  });

  test('a field may be called as a keyword is', async () => {
    const models = await read('model Car {\nmodel String\ntype String\nview Int\nenum Int\n}');
    expect(Object.keys(models)).toEqual(['Car']);
    expect(models.Car.fields.map(({ name }) => name)).toEqual(['model', 'type', 'view', 'enum']);
  });

  test('what comments and strings hold is no syntax', async () => {
    const models = await read(`model Page {
      /// A closing } and "half a string
      link String @default("https://example.com/{a} @map(\\"b\\") )") // @ignore
      /* gone String
model Gone {
      */
      tags String[] @default([
        "a", // first
        "b"
      ])
    }`);
    expect(Object.keys(models)).toEqual(['Page']);
    expect(outline(models.Page)).toEqual({ link: 'string, not null', tags: 'string[]' });
    expect(models.Page.fields.map(({ line }) => line)).toEqual([3, 7]);
  });
});

describe('schemas', () => {
  test('models, views and composite types are read, and other blocks are not', async () => {
    const models = await read(`
      generator client {
        provider = "prisma-client"
        previewFeatures = [
          "views",
        ]
      }
      datasource db {
        url = env("DATABASE_URL")
        extensions = [postgis(version: "3")]
      }
      model A { id Int }
      view B { id Int }
      type C { id Int }
      enum D { X }`);
    expect(Object.keys(models)).toEqual(['A', 'B', 'C']);
  });

  test('a type comes from the nearest file that declares it', async () => {
    const { Trip } = await readModels({
      'billing/prisma/enums.prisma': 'enum State {\n PAID\n}',
      'trips/prisma/models/trip.prisma': 'model Trip {\n state State\n}',
      'trips/prisma/enums.prisma': 'enum State {\n OPEN\n}',
    });
    expect(outline(Trip)).toEqual({ state: "'OPEN', required, not null" });
  });

  test('a path leads into a composite type, and a wrong one is named', async () => {
    const schema = 'model Trip {\n place Place\n}\nmodel Stop {\n id Int\n}\ntype Place {\n lat Float\n}';
    const { Trip, Stop } = await read(schema, { Trip: ['place'], Stop: ['id'] });
    expect(outline(Trip)).toEqual({ lat: 'number, required, not null' });
    expect(Stop.unresolved).toBe('Stop has no object at "id". Correct the path in model_names.');
  });

  const saved = 'model Trip {\n  // café\n  id Int\n}\n\nmodel Stop {\n  note String?\n}\n';
  test.each(savedForms(saved))('a file saved with %s reads the same', async (_, content) => {
    const models = await read(content);
    expect(models).toEqual(await read(saved));
    expect([models.Trip.line, models.Stop.line, models.Stop.fields[0].line]).toEqual([1, 6, 7]);
  });
});

describe('what cannot be known', () => {
  test.each([
    ['a missing closing brace', 'model Trip {\n id Int\n\nmodel Stop {\n id Int\n}', 1, 'Trip has no closing }'],
    ['a missing opening brace', 'model Trip\n id Int\n}', 1, 'a block such as "model User {" is expected'],
    [
      'an early closing brace',
      'model Trip {\n id Int\n}\n to String\n}',
      4,
      'a block such as "model User {" is expected',
    ],
    ['a field without a type', 'model Trip {\n id Int\n to\n}', 3, 'this line of Trip is not understood'],
    ['two fields on a line', 'model Trip {\n id Int to String\n}', 2, 'this line of Trip is not understood'],
    ['an open bracket', 'model Trip {\n id Int @default(1\n to String\n}', 2, 'this line of Trip is not understood'],
    ['an open string', 'model Trip {\n id Int @map("a)\n to String\n}', 2, 'this line of Trip is not understood'],
    ['an open comment', 'model Trip {\n id Int\n /* to String\n}', 3, 'this line of Trip is not understood'],
    ['a merge conflict', 'model Trip {\n<<<<<<< HEAD\n id Int\n=======\n}', 2, 'this line of Trip is not understood'],
  ])('with %s the model is unresolved, and the line is named', async (_, schema, line, cause) => {
    const { Trip } = await read(schema);
    expect(outline(Trip)).toBe(`schema.prisma:${line} has a syntax error: ${cause}. Fix it and run again.`);
  });

  test('a type that no file declares leaves the model unresolved', async () => {
    const { Trip } = await read('model Trip {\n state State\n}');
    expect(outline(Trip)).toMatch(/^schema.prisma:2 uses State, which no Prisma file in scope declares\./);
  });

  test('a broken file concerns only the models that need it', async () => {
    const { Trip, Stop } = await readModels({
      'a.prisma': 'model Trip {\n state State\n}\nmodel Stop {\n id Int\n}',
      'b.prisma': 'enum State {\n OPEN, CLOSED\n}',
    });
    expect(outline(Trip)).toMatch(/^b.prisma:2 has a syntax error/);
    expect(outline(Stop)).toEqual({ id: 'number, required, not null' });
  });
});
