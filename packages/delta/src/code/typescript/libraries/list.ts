import type { ts } from '../compiler.js';
import type { Reading } from '../member.js';
import type { Program } from '../program/create.js';
import { drizzle } from './drizzle.js';
import { mongoose } from './mongoose.js';
import { standardSchema } from './standard-schema.js';
import { typebox } from './typebox.js';

/** Reads a value that this library made. Undefined for any other, and for a schema that describes no object. */
export type Library = (program: Program, node: ts.Node, type: ts.Type) => Reading | undefined;

const libraries: Library[] = [mongoose, drizzle, typebox, standardSchema];

export function readValue(program: Program, node: ts.Node): Reading | undefined {
  const type = program.checker.getTypeAtLocation(node);
  for (const library of libraries) {
    const reading = library(program, node, type);
    if (reading) return reading;
  }
  return undefined;
}
