import { isDeepStrictEqual } from 'node:util';
import { blocksOf } from '../config/read.js';
import { compareSettings } from '../config/rules.js';
import { survivorsFor } from '../config/survivors.js';
import { valueAt } from '../json.js';
import type { Manifest, PartFindings } from './part.js';

const keys = {
  jest: 'tests',
  mocha: 'tests',
  ava: 'tests',
  c8: 'code',
  nyc: 'code',
  eslintConfig: 'code',
  eslintIgnore: 'code',
} as const;

/** Compares the settings of test runners and linters that live in package.json. */
export async function embeddedConfig({
  before,
  after,
  comparison,
  folder,
  newFolder,
}: Manifest): Promise<PartFindings[]> {
  const findings: PartFindings[] = [];
  for (const [key, checks] of Object.entries(keys)) {
    const [old, now] = [valueAt(before, key), valueAt(after, key)];
    if (isDeepStrictEqual(old, now)) continue;
    const survivors = await survivorsFor(
      comparison,
      { checks, language: /\.[cm]?[jt]sx?$/, reports: key === 'jest' },
      folder,
      newFolder,
    );
    // Settings that left for a file of their own are compared there, and the tool would refuse to have both.
    if (survivors.checked.length === 0 || now === undefined) continue;
    const read = (value: unknown) => blocksOf(key === 'eslintIgnore' ? { ignorePatterns: value } : value);
    const reasons = await compareSettings({ before: read(old), after: read(now), ...survivors });
    findings.push({ reasons: reasons.map((reason) => `${reason} under "${key}"`), restore: [[key]] });
  }
  return findings;
}
