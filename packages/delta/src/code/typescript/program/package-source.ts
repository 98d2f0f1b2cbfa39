import { posix } from 'node:path';
import type { Configs } from './configs.js';
import type { Files } from './files.js';
import { memoize } from './memoize.js';

const built = /\.(?:d\.[cm]?ts|[cm]?js)$/;
const usualOutput = /^(?:dist|build|lib|out)\/(?:(?:esm|cjs|es|types)\/)?/;

/** Finds the source of a file that a workspace package builds, whether or not it has been built. */
export function sourceFinder(files: Files, configs: Configs): (file: string) => string | undefined {
  /** The real directory of the package around a path, which may lead through a link and need not exist. */
  const packageAround = memoize((directory: string): string | undefined => {
    if (directory === posix.dirname(directory) || directory.endsWith('/node_modules')) return undefined;
    return files.fileExists(`${directory}/package.json`) ? directory : packageAround(posix.dirname(directory));
  });

  return memoize((file) => {
    const linked = built.test(file) ? packageAround(posix.dirname(file)) : undefined;
    const home = linked && files.realpath(linked);
    if (!linked || !home || files.isLibrary(home)) return undefined;
    const inside = file.slice(linked.length + 1).replace(built, '');
    const stems = configs.within(home).flatMap(({ outDir, declarationDir, rootDir }) =>
      [outDir, declarationDir].flatMap((output) => {
        if (!output || !`${home}/${inside}`.startsWith(`${output}/`)) return [];
        const rest = `${home}/${inside}`.slice(output.length);
        return (rootDir ? [rootDir] : [`${home}/src`, home]).map((input) => input + rest);
      }),
    );
    if (usualOutput.test(inside)) stems.push(`${home}/src/${inside.replace(usualOutput, '').replace(/^src\//, '')}`);
    return stems.flatMap((stem) => ['ts', 'tsx', 'mts', 'cts'].map((end) => `${stem}.${end}`)).find(files.fileExists);
  });
}
