import { describe, expect, onTestFinished, test } from 'vitest';
import { compareModels, readContext } from '../../index.js';
import { createWorkspace } from './workspace.test-support.js';

/** For each model, its status, its declaration and the fields that drift. */
async function verdicts(models, code) {
  const { root, remove } = await createWorkspace({ 'models.ts': `export {};\n${code}` });
  onTestFinished(remove);
  const spec = await readContext('CONTEXT.json', Buffer.from(JSON.stringify({ models })));
  return (await compareModels(spec, { root, tiers: [['models.ts']] })).map(({ status, code, differences = [] }) => {
    const drift = differences.filter(({ kind }) => kind !== 'not-compared').map(({ name }) => name);
    return [status, code?.name ?? [], drift].flat().join(' ');
  });
}

describe('which declaration is the model', () => {
  test("a table's name counts for more than its class's", async () => {
    const code = `@Entity('trip') class OldTrip { from: string }
      @Entity({ name: 'trip_v2' }) class Trip { origin: string }
      class TripDto { id: string; from: string }`;
    expect(await verdicts({ trip: ['from'], trip_v2: ['origin'] }, code)).toEqual(['match OldTrip', 'match Trip']);
  });

  test('the same name in another case goes before a name with an affix', async () => {
    const code = 'class TripStop { place: string }\ninterface TripStopDto { place: string; near: boolean }';
    expect(await verdicts({ trip_stop: ['place'] }, code)).toEqual(['match TripStop']);
  });

  test('a declaration is the rename of one model only', async () => {
    const models = { Firm: ['logo', 'city', 'owner'], Agency: ['logo', 'city', 'owner', 'licence'] };
    const code = 'interface Carrier { logo: string; city: string; owner: string }';
    expect(await verdicts(models, code)).toEqual(['match Carrier', 'missing']);
  });

  test('two shared fields are no rename where each side has others', async () => {
    const code = 'interface Ticket { riderId: string; seat: number; barcode: string }';
    expect(await verdicts({ Booking: ['riderId', 'seat', 'fare'] }, code)).toEqual(['missing']);
  });

  test('a rename that inherits most of its fields goes before its base', async () => {
    const code = `interface Leg { from: string; to: string; km: number; fare: number; seats: number }
      interface PaidRideLeg extends Leg { receipt: string }`;
    const models = { RideLeg: ['from', 'to', 'km', 'fare', 'seats', 'receipt'] };
    expect(await verdicts(models, code)).toEqual(['match PaidRideLeg']);
  });
});

describe('which types agree', () => {
  test('a time that the spec gives as text may be a Date, and other text may not', async () => {
    const models = { Trip: { paidAt: 'string', seat: 'string' } };
    expect(await verdicts(models, 'interface Trip { paidAt: Date; seat: Date }')).toEqual(['drift Trip seat']);
  });

  test('only a converted column may have another type in the spec than in code', async () => {
    const code = `class Trip { @Column('simple-array') a: string[]; @Column({ type: ArrayType }) b: string[];
      @Column({ transformer }) c: Date; @Column({ transformer }) d: Date; @Column() e: string[] }`;
    const models = { Trip: { a: 'text', b: 'text', c: 'integer', d: 'datetime', e: 'text' } };
    expect(await verdicts(models, code)).toEqual(['drift Trip e']);
  });
});
