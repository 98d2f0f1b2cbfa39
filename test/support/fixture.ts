import { afterAll, expect } from 'vitest';
import { gatedShop as makeGatedShop, leanShop as makeLeanShop, shop as makeShop } from './sandbox.js';
import { endHosts } from './without-nx.js';

export * from './sandbox.js';

const sandboxes = [];
afterAll(() => sandboxes.forEach((sandbox) => sandbox.remove()));
afterAll(endHosts);

export function keep(sandbox) {
  sandboxes.push(sandbox);
  return sandbox;
}

export const shop = (options) => keep(makeShop(options));
export const gatedShop = (options) => keep(makeGatedShop(options));
export const leanShop = (options) => keep(makeLeanShop(options));

/** Checks a run's exit code, and shows its output when that is wrong. */
export async function exits(code, run) {
  const { exitCode, output } = await run;
  expect(exitCode, output).toBe(code);
  return output;
}
