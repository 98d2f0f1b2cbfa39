import { getLibFiles, type ts } from '../compiler.js';
import { parse } from './files.js';
import { memoize } from './memoize.js';

/** ts-morph carries TypeScript's `lib` files inside itself. They are served as if from this folder. */
export const standardFolder = '/node_modules/typescript/lib';

const bundled = new Map(getLibFiles().map(({ fileName, text }) => [`${standardFolder}/${fileName}`, text]));

/** These never change and are few, so they alone are kept from one read to the next. */
export const standardFile = memoize((file: string): ts.SourceFile | undefined => {
  const text = bundled.get(file);
  // Most of the text is documentation, which the parser is slow to skip.
  return text === undefined ? undefined : parse(file, text.replace(/\/\*[^]*?\*\//g, ''));
});
