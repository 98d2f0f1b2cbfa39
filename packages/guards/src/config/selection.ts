import { posix } from 'node:path';
import { globMatcher, listMatcher } from '../paths.js';
import { valuesIn, type Block } from './read.js';

type Matcher = (path: string) => boolean;

const keys = {
  lint: { include: /^(includes?|lintFilePatterns)$/, exclude: /^(exclude|ignores?|ignorePatterns|extend-exclude)$/ },
  coverage: { include: /^(include|collectCoverageFrom)$/, exclude: /^(exclude|omit|coveragePathIgnorePatterns)$/ },
};

// Other objects use the same words for other things, such as the options of a rule.
const selectsFiles = /^(files|linter|tool|ruff|mypy|flake8)$/;

/** Which files a configuration has checked, or their coverage measured. It takes paths from the configuration's folder. */
export function selectorOf(blocks: Block[], folder: string, purpose: keyof typeof keys): Matcher {
  const relevant = blocks.filter((block) => {
    if (purpose === 'coverage')
      return block.path.includes('coverage') || valuesIn(block, /Coverage(From)$|^coveragePath/).length > 0;
    // Beside other keys, ESLint's `ignores` only limits that one block.
    const isLocal = 'ignores' in block.values && Object.keys(block.values).some((key) => !/^(ignores|name)$/.test(key));
    return !isLocal && block.path.every((key) => selectsFiles.test(key));
  });
  const includes = relevant.flatMap((block) => matchersOf(block, keys[purpose].include, folder, true));
  const excludes = relevant.flatMap((block) => matchersOf(block, keys[purpose].exclude, folder, false));
  return (path) =>
    !excludes.some((matches) => matches(path)) && (includes.length === 0 || includes.some((matches) => matches(path)));
}

/** `unreadable` is what a pattern that is computed is taken to say. */
function matchersOf(block: Block, names: RegExp, folder: string, unreadable: boolean): Matcher[] {
  return Object.keys(block.values)
    .filter((key) => names.test(key))
    .map((key): Matcher => {
      const values = [block.values[key]].flat(8);
      const patterns = values.filter((value) => typeof value === 'string');
      if (unreadable && patterns.length < values.length) return () => true;
      const onlySubtracts = unreadable && patterns.length > 0 && patterns.every((pattern) => /^!(?!\()/.test(pattern));
      return listMatcher(onlySubtracts ? ['**', ...patterns] : patterns, (pattern) =>
        patternMatcher(key, pattern, folder),
      );
    });
}

function patternMatcher(key: string, pattern: string, folder: string): Matcher {
  if (key === 'coveragePathIgnorePatterns') {
    try {
      const expression = new RegExp(pattern.replace('<rootDir>', posix.join('/', folder).replace(/\/$/, '')));
      return (path) => expression.test(posix.join('/', folder, path));
    } catch {
      return () => false;
    }
  }
  const glob = pattern.replace(/^(<rootDir>|\{projectRoot\}|\$\{configDir\})\/?/, '');
  const matches = globMatcher(key === 'ignorePatterns' && !/\/./.test(glob) ? `**/${glob}` : glob);
  // Some tools count from the workspace root.
  return (path) => matches(path) || matches(posix.join(folder, path));
}
