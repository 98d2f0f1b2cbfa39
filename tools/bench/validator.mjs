// The validator as it is built, from listing the files to the verdicts. It runs in the workspace's folder.
import { readdirSync, readFileSync } from 'node:fs';
import { compareModels, isModelFile, readContext } from '#delta';
import { report } from './report.mjs';

/** @type {(folder: string) => string[]} */
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );

/** @type {(shape: { kind: string, name?: string, items?: any }) => string} */
const printed = ({ kind, name, items }) => (items ? `${printed(items)}[]` : kind === 'date' ? 'Date' : (name ?? kind));

const spec = await readContext('CONTEXT.json', readFileSync('CONTEXT.json'));
const verdicts = await compareModels(spec, { root: process.cwd(), tiers: [filesIn('libs').filter(isModelFile)] });

report(
  verdicts.flatMap((verdict) => {
    if (verdict.status !== 'match') throw new Error(`${verdict.spec.name} is ${verdict.status}.`);
    const model = verdict.code.name;
    return verdict.code.fields.map((field) => ({ ...field, model, type: printed(field.type) }));
  }),
);
