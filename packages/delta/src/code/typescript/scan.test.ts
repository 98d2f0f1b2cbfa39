import { expect, test } from 'vitest';
import { scan } from './scan.js';

const names = (text) => scan(text).map(({ name }) => name);

test.each([
  'export default interface Trip {}',
  'declare abstract class Trip {}',
  '@Entity() export class Trip {}',
  '@Entity({\n}) class Trip {}',
  '/** A trip. */ type Trip<T> = {}',
  'export type Trip\n  = {}',
  'export const Trip: z.ZodType<{ a: string }> = z.object({})',
  'export const Trip: z.ZodType<{ a: string; b: string }> = z.object({})',
  'const Trip = /* @__PURE__ */ v.object({})',
  'const Trip =\n  new Schema({})',
  "const Trip = (mongoose.models.Trip as Model) || model('Trip', schema)",
  'module.exports.Trip = Joi.object({})',
  "export default model<Doc>('Trip', schema)",
  'interface Trip { id: ',
])('%j declares a model, at the place of its name', (text) => {
  expect(scan(text)).toEqual([{ name: 'Trip', offset: text.indexOf('Trip') }]);
});

test.each([
  '// class Trip {}',
  '/**\n * interface Trip {}\n */',
  "throw new Error('no such class Trip')",
  "import { type Trip } from './trip'",
  'export default class extends Trip {}',
  "const Trip = 'trip'",
  'const Trip = () => null',
  'const Trip = await load()',
  "const Trip = require('./trip')",
])('%j declares none', (text) => {
  expect(names(text)).toEqual([]);
});

test("a table's name goes with its declaration and no other", () => {
  const text = `const a = pgTable(\n'as', {}); const b = make('bs');
    @Entity({ schema: 'shop', name: 'cs' }) class C {}
    class D {}
    @Entity('es')\nexport class E {}`;
  expect(scan(text).map(({ table }) => table)).toEqual(['as', undefined, 'cs', undefined, 'es']);
});

test('declarations come in the order of the text', () => {
  expect(names('type B = {}; interface A {}\nconst C = make();')).toEqual(['B', 'A', 'C']);
});
