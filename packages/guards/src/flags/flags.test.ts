import { expect, it } from 'vitest';
import { startComparison } from '../comparison.js';
import { changesOnlyComments } from './comments.js';
import { findEscapes } from './escapes.js';

async function flagsOf(path: string, before: string, after: string): Promise<string[]> {
  const snapshotOf = (text: string) => ({ paths: async () => [path], read: async () => text });
  const comparison = startComparison({
    changes: [{ before: path, after: path }],
    before: snapshotOf(before),
    after: snapshotOf(after),
    gates: { targets: [], commands: [], configFiles: [] },
  });
  return (await findEscapes(comparison)).map(({ line = '-', reason }) => `${line} ${reason}`);
}

it.each([
  ['a.ts', 'a();\n// @ts-ignore\nb();', '2 suppresses a check with `// @ts-ignore`'],
  ['a.ts', 'a(); /* eslint-disable-line no-eval */', '1 suppresses a check with `/* eslint-disable-line no-eval */`'],
  ['a.ts', 'a();\nb(c as any);', '2 casts to any'],
  ['a.ts', 'b(<any>c);', '1 casts to any'],
  ['a.py', 'import os  # noqa: F401', '1 suppresses a check with `# noqa: F401`'],
  ['a.py', 'b = cast(Any, c)', '1 casts to any'],
  ['a.rs', '#[allow(dead_code)]\nfn a() {}', '1 suppresses a check with `#[allow(dead_code)]`'],
])('flags a new escape in %s: %j', async (path, text, flag) => {
  expect(await flagsOf(path, '', text)).toEqual([flag]);
});

it('flags nothing that a string, a template or a comment only mentions', async () => {
  const text = "// As good as any.\nconst a: Set<any> = f('// @ts-ignore', `x as any`, <p>as any</p>);";
  expect(await flagsOf('a.tsx', '', text)).toEqual([]);
});

it('tells a new cast from an old one, and from one whose line was edited', async () => {
  expect(await flagsOf('a.ts', 'a(b as any);', 'c(d as any);\na(b as any);')).toEqual(['1 casts to any']);
  expect(await flagsOf('a.ts', 'a(b as any);', 'a(b as any, 1);')).toEqual([]);
});

it('names a few escapes of a file and counts the rest', async () => {
  const flags = await flagsOf('a.ts', '', 'a(b as any);\n'.repeat(20));
  expect(flags.slice(4)).toEqual(['5 casts to any', '- has 15 more suppressions or casts']);
});

it.each([
  ['a.ts', 'a(1);', '/** Does a. */\na(1); // Done.', 'a(2);'],
  ['a.py', 'if a:\n    b()\nc()\n', '"""Does a."""\nif a:  # Why.\n    b()\nc()\n', 'if a:\n    b()\n    c()\n'],
  ['a.go', 'x := "a"', '// Sets x.\nx := "a"', 'x := "a // b"'],
  ['a.sh', 'echo a\n', '# Says a.\necho a\n', '#!/bin/bash\necho a\n'],
  ['a.css', 'a {}\n', '/* Links. */\na {}\n', 'b {}\n'],
])('tells comments from code in %s', async (path, text, commented, changed) => {
  expect(await changesOnlyComments(path, text, commented)).toBe(true);
  expect(await changesOnlyComments(path, text, changed)).toBe(false);
});
