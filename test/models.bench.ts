import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { generateWorkspace, modelCount } from '../tools/bench/workspace.js';

const targetMegabytes = 300;

async function run(side, cwd, nodeOptions = []) {
  const script = join(import.meta.dirname, `../tools/bench/${side}.mjs`);
  // Neither side uses the network, and Node would read these certificates at every start.
  const env = { NODE_EXTRA_CA_CERTS: undefined };
  const { stdout, durationMs } = await execaNode(script, { cwd, nodeOptions, env });
  return { ...JSON.parse(stdout), seconds: durationMs / 1000 };
}

function figures(runs) {
  const sorted = (key) => runs.map((one) => one[key]).sort((a, b) => a - b);
  const median = (key) => sorted(key)[Math.floor(runs.length / 2)];
  return { seconds: median('seconds'), cpuSeconds: median('cpuSeconds'), megabytes: sorted('megabytes').at(-1) };
}

const printed = ({ seconds, cpuSeconds, megabytes }) =>
  `${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} s of CPU, ${Math.round(megabytes)} MB`;

test.each([
  { files: 2_000, times: 4, rounds: 7 },
  { files: 20_000, times: 15, rounds: 3 },
])(
  'on $files files the validator is $times times faster than loading the whole project',
  async ({ files, times, rounds }) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ralph-bench-')));
    onTestFinished(() => rmSync(root, { recursive: true, force: true }));
    generateWorkspace(root, files);

    const runs = { validator: [], whole: [] };
    // The sides take turns, so that a busy moment is not one side's alone.
    for (let round = 0; round < rounds; round++) {
      runs.validator.push(await run('validator', root));
      runs.whole.push(await run('whole-project', root, ['--max-old-space-size=8192']));
      expect(runs.validator[round].fields).toHaveLength(modelCount * 9);
      expect(runs.validator[round].fields).toEqual(runs.whole[round].fields);
    }

    const [validator, whole] = [figures(runs.validator), figures(runs.whole)];
    const ratio = (key) => (whole[key] / validator[key]).toFixed(1);
    console.log(
      [
        `${files} files and ${modelCount} models, median time and highest memory of ${rounds} runs`,
        `validator: ${printed(validator)}`,
        `whole project: ${printed(whole)}`,
        `${ratio('seconds')} times faster, ${ratio('cpuSeconds')} times less CPU`,
      ].join('\n'),
    );
    expect(whole.seconds / validator.seconds).toBeGreaterThanOrEqual(times);
    expect(validator.megabytes).toBeLessThan(targetMegabytes);
  },
);
