import { Project, type ts } from 'ts-morph';
import { parse } from './files.js';
import { memoize } from './memoize.js';

/** ts-morph carries TypeScript's `lib` files inside itself, and serves them from this folder. */
export const standardFolder = '/node_modules/typescript/lib';

let bundled: ts.ModuleResolutionHost | undefined;

/** These never change and are few, so they alone are kept from one read to the next. */
export const standardFile = memoize((file: string): ts.SourceFile | undefined => {
  bundled ??= new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
  return bundled.fileExists(file) ? parse(file, bundled.readFile(file) ?? '') : undefined;
});
