import { describe } from 'vitest';
import { examples } from './examples.test-support.js';

const reads = examples();

describe('interfaces and aliases', () => {
  reads(
    'optional and nullable are told apart',
    'interface Trip { a: string; b?: string; c: string | null; d?: string | null; e: string | undefined }',
    { Trip: 'a: string; b?: string; c: string | null; d?: string | null; e~: string' },
  );
  reads(
    'each kind of type has its shape',
    `interface Rider { id: string }
     interface Trip { n: bigint; ok: boolean; at: Date; raw: Uint8Array; tags: readonly string[]; set: Set<number>;
       rider: Rider; meta: Record<string, number>; code: \`T-\${number}\`; id: string & { __brand: 'id' }; rest: unknown }`,
    {
      Trip: 'n: number; ok: boolean; at: datetime; raw: bytes; tags: string[]; set: number[]; rider: Rider; meta: object; code: string; id: string; rest: unknown | ~null',
    },
  );
  reads(
    'unions and enums come in one order however they are written',
    `enum Size { Small = 's', Large = 'l' }
     const kinds = ['van', 'bus'] as const;
     interface Car { a: 'y' | 'x'; b: 'x' | 'y'; c: string | number; d: number | string; size: Size; kind: (typeof kinds)[number] }`,
    { Car: "a: 'x' | 'y'; b: 'x' | 'y'; c: number | string; d: number | string; size: 'l' | 's'; kind: 'bus' | 'van'" },
  );
  reads(
    'bases, intersections and generics add their fields',
    `interface Keyed<Key> { id: Key }
     interface Dated { at: Date }
     interface Trip extends Keyed<number>, Dated { fare: number }
     type Stop = Keyed<string> & { place: string };
     type Page<Item> = { items: Item[]; total: number };
     type Trips = Page<Trip>;`,
    {
      Trip: 'id: number; at: datetime; fare: number',
      Stop: 'id: string; place: string',
      Trips: 'items: Trip[]; total: number',
      Page: 'items: Item[]; total: number',
    },
  );
  reads(
    'Pick, Omit, Partial and Required are worked out',
    `interface Trip { id: string; fare: number; note?: string }
     type Picked = Pick<Trip, 'id' | 'note'>;
     type Omitted = Omit<Trip, 'id'> & { tip: number };
     type Patch = Partial<Trip>;
     interface Full extends Required<Trip> {}`,
    {
      Picked: 'id: string; note?: string',
      Omitted: 'fare: number; note?: string; tip: number',
      Patch: 'id?: string; fare?: number; note?: string',
      Full: 'id: string; fare: number; note: string',
    },
  );
  reads(
    'a union gives the fields of all its variants',
    `type Payment = { kind: 'card'; last4: string } | { kind: 'cash'; change: number };`,
    { Payment: "kind: 'card' | 'cash'; last4~: string; change~: number" },
  );
  reads(
    'inline objects are listed to a depth of three',
    'interface Trip { stops: { at: Date }[]; a: { b: { c: { d: { e: string } } } } }',
    { Trip: 'stops: { at: datetime }[]; a: { b: { c: { d: object } } }' },
  );
  reads(
    'a type that contains itself ends',
    `type Json = string | number | null | Json[] | { [key: string]: Json };
     type Nested = string | Nested[];
     interface Folder { parent?: Folder; data: Json; path: Nested }`,
    { Folder: 'parent?: Folder; data: Json | null; path: Nested[] | string' },
  );
  reads('a written any is not taken for a type that is missing', 'interface Log { data: any; all: any[] }', {
    Log: 'data: any | ~null; all: any[]',
  });
  reads('declarations of one name merge', 'interface Trip { a: string }\ninterface Trip { b: number }', {
    Trip: 'a: string; b: number',
  });
  reads('a model may stand in a namespace', 'export namespace Api.V1 { export interface Trip { id: string } }', {
    Trip: 'id: string',
  });
  reads(
    "an addition to another's type is no model",
    `declare module 'sign-in' { interface User { role: string } }
     declare global { namespace Server { interface Session { cart: string } } interface Trip { id: string } }`,
    { User: undefined, Session: undefined, Trip: 'id: string' },
  );
  reads(
    'what holds no fields is no model',
    `type Id = string; type Ids = string[]; type Kind = 'a' | 'b'; type Run = () => void;
     type Lookup = Record<string, number>; interface Store { load(): void; save: () => void }
     const total = Math.max(1, 2);`,
    {
      Id: undefined,
      Ids: undefined,
      Kind: undefined,
      Run: undefined,
      Lookup: undefined,
      Store: undefined,
      total: undefined,
    },
  );
});

describe('classes', () => {
  reads(
    'inherited fields, parameter properties and getters count',
    `abstract class Base<Key> { id!: Key }
     class Trip extends Base<number> {
       seats = 1;
       constructor(public from: string, readonly to?: string, unkept = 0) { super(); }
       get label() { return this.from; }
     }`,
    { Trip: 'id: number; seats~: number; from: string; to?: string; (label): string' },
  );
  reads(
    'what is hidden, static or behaviour is no field',
    `class Trip {
       id = ''; private a = 1; protected b = 1; #c = 1; static d = 1; [Symbol.toStringTag] = 'Trip';
       go = () => this.#c; stop(): void {} set speed(value: number) {}
       constructor(private e: string) {}
     }`,
    { Trip: 'id~: string' },
  );
  reads(
    'a mixin adds its fields',
    `const Dated = <T extends new (...args: any[]) => object>(Base: T) => class extends Base { at!: Date };
     class Keyed { id!: string }
     class Trip extends Dated(Keyed) { fare!: number }`,
    { Trip: 'at: datetime; id: string; fare: number' },
  );
  reads(
    'a JavaScript class gives what its constructor assigns',
    {
      'trip.js': 'export class Trip {\n/** @param {string} id */\nconstructor(id) { this.id = id; this.seats = 1; } }',
    },
    { Trip: 'id~: string | ~null; seats~: number | ~null' },
  );
});

describe('envelopes', () => {
  reads(
    'a path leads through inline objects, named types and lists',
    `interface Rider { name: string }
     interface One { rider: { name: string; bio?: string } }
     interface Many { data?: { riders: Rider[] } | null }`,
    { 'One.rider': 'name: string; bio?: string', 'Many.data.riders': 'name: string' },
  );
  reads('a wrong path says what is there', 'interface One { rider: { a: 1 }; n: 1 }\ninterface Two { n: number }', {
    'One.user': /One has no property "user"\. It has n, rider\./,
    'Two.n': /Two\.n is not an object/,
  });
});

describe('the standard library', () => {
  reads(
    'what came after ES5 is known too',
    "class Spread { tags = [...new Set(['a'])] }\nclass Newer { ids = [[1]].flat(); code = 'a'.padStart(2) }",
    { Spread: 'tags~: string[]', Newer: 'ids~: number[]; code~: string' },
  );
});
