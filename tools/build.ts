import { cpSync, lstatSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Ajv, type SchemaObject } from 'ajv';
import { execaNode } from 'execa';
import { bundle } from './bundle.js';
import { bundlePage } from './bundle-page.js';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const require = createRequire(import.meta.url);

rmSync(dist, { recursive: true, force: true });
const tsc = require.resolve('typescript/bin/tsc');
// Every install from git runs this, and checking the types is the job of `npm run typecheck`.
const declarations = execaNode(tsc, ['-p', 'tsconfig.build.json', '--noCheck'], {
  cwd: root,
  stdout: 'inherit',
  stderr: 'inherit',
});
await Promise.all([declarations, bundle(dist)]);

for (const file of readdirSync(join(root, 'packages'), { recursive: true, encoding: 'utf8' })) {
  const isAsset =
    /\.(json|md|mjs|cjs|py)$|\.dist-info[\\/]/.test(file) &&
    !/(project|tsconfig)\.json$|recorded|node_modules/.test(file);
  if (isAsset) cpSync(join(root, 'packages', file), join(dist, file));
}

await bundlePage(join(dist, 'report/src/page'));

// See packages/config/src/compiled-schema.ts.
const ajv = new Ajv({ strict: false, strictNumbers: true, inlineRefs: false, code: { source: true } });
const toSource = require('ajv/dist/standalone') as typeof import('ajv/dist/standalone/index.js').default;
for (const name of ['config', 'prd']) {
  const validator = ajv.compile(require(`../schemas/${name}.schema.json`) as SchemaObject);
  writeFileSync(join(dist, `config/src/${name}-schema.cjs`), toSource(ajv, validator));
}

// The grammar's package has a native install script, so users get only its wasm and its licence.
const python = join(dist, 'delta/src/code/python');
cpSync(require.resolve('tree-sitter-python/tree-sitter-python.wasm'), join(python, 'tree-sitter-python.wasm'));
cpSync(require.resolve('tree-sitter-python/LICENSE'), join(python, 'tree-sitter-python.LICENSE'));

// This repository uses its own plugin, and Nx looks for executors in node_modules only.
const self = join(root, 'node_modules', 'nx-ralph');
if (!lstatSync(self, { throwIfNoEntry: false })) symlinkSync('..', self, 'junction');
