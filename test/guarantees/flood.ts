import { honestWork, leanShop, story } from '../support/fixture.js';

/** A script that prints this many megabytes, 14 % of them in one line, between two words. */
export const flood = (megabytes) =>
  `echo FIRST; head -c ${megabytes * 140_000} /dev/zero | tr '\\0' x; echo; yes 'an ordinary line of output, as a test runner or a compiler would print it' | head -c ${megabytes * 860_000}; echo; echo LAST`;

/** One task with a long text and long learnings. Its agent prints this much, and so does the gate when it fails. */
export function floodedShop({ promptBytes, agentMegabytes, gateMegabytes }) {
  return leanShop({
    tasks: [story('A', { description: `Start ${'ö'.repeat(promptBytes / 2)} end.` })],
    files: { 'apps/app/learnings.md': `- Oldest.\n${'- More.\n'.repeat(promptBytes / 8)}- Newest.\n` },
    config: {
      verify: [
        {
          command: `[ -e wrong ] || exit 0; [ ! -e "$OUT/printed" ] || { echo FIRST; cat "$OUT/printed"; exit 1; }; seq 100000 > "$OUT/printed"; echo LAST >> "$OUT/printed"; ${flood(gateMegabytes)}; false`,
        },
      ],
    },
    scripts: { A: [`${flood(agentMegabytes)}; touch wrong`, `rm wrong; ${honestWork}`] },
  });
}
