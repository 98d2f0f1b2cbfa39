import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { generateWorkspace, modelCount } from '../tools/bench/workspace.js';
import { median, medianRatio } from './support/timing.js';

const targetMegabytes = 300;

async function run(side, cwd, nodeOptions = []) {
  const script = join(import.meta.dirname, `../tools/bench/${side}.mjs`);
  // Neither side uses the network, and Node would read these certificates at every start.
  const env = { NODE_EXTRA_CA_CERTS: undefined };
  const { stdout, durationMs } = await execaNode(script, { cwd, nodeOptions, env });
  return { ...JSON.parse(stdout), seconds: durationMs / 1000 };
}

const all = (runs, key) => runs.map((one) => one[key]);

function figures(runs) {
  const [seconds, cpuSeconds] = ['seconds', 'cpuSeconds'].map((key) => median(all(runs, key)));
  return { seconds, cpuSeconds, megabytes: Math.max(...all(runs, 'megabytes')) };
}

const printed = ({ seconds, cpuSeconds, megabytes }) =>
  `${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} s of CPU, ${Math.round(megabytes)} MB`;

test.each([
  { files: 2_000, times: 4, rounds: 15 },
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
    const ratio = (key) => medianRatio(all(runs.whole, key), all(runs.validator, key));
    console.log(
      [
        `${files} files and ${modelCount} models, median time and highest memory of ${rounds} runs`,
        `validator: ${printed(validator)}`,
        `whole project: ${printed(whole)}`,
        `${ratio('seconds').toFixed(1)} times faster, ${ratio('cpuSeconds').toFixed(1)} times less CPU`,
      ].join('\n'),
    );
    expect(ratio('seconds')).toBeGreaterThanOrEqual(times);
    expect(validator.megabytes).toBeLessThan(targetMegabytes);
  },
);
