import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentOutcome, AgentRequest } from './agent.js';
import { decideEnding } from './ending.js';
import { agentEnvironment } from './environment.js';
import { clis } from './list.js';
import { createShortener } from './shorten.js';
import { throttle } from './throttle.js';
import { Transcript } from './transcript.js';

// Time for a CLI to run its closing hooks after its final event.
const graceMs = 5000;

/** Runs one fresh agent process to its end. Whatever goes wrong with it is an ending, and no exception. */
export async function runAgent(request: AgentRequest): Promise<AgentOutcome> {
  if (request.budgetUsd !== undefined && request.budgetUsd <= 0) {
    return { ending: { kind: 'out-of-budget' }, finalText: '', answer: '', durationMs: 0 };
  }
  const scratch = mkdtempSync(join(tmpdir(), 'nx-ralph-agent-'));
  try {
    return await run(request, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function run(request: AgentRequest, scratch: string): Promise<AgentOutcome> {
  const cli = clis[request.agent.name];
  const shorten = createShortener(request.supervisor.mask, request.cwd);
  const show = throttle((text) => {
    const line = shorten.line(text);
    const isAnswer = request.role !== 'coder' && /^([{}[\]"]|```)/.test(line);
    if (line !== '' && !isAnswer) request.onActivity(line);
  });
  const {
    env,
    notes = [],
    readUsage,
    ...command
  } = cli.launch({ ...request, env: agentEnvironment(request) }, scratch);
  notes.forEach(show);

  const transcript = new Transcript(cli.createParser(), show);
  const enough = new AbortController();
  let grace: NodeJS.Timeout | undefined;
  const finished = await request.supervisor.run(command, {
    cwd: request.cwd,
    env: agentEnvironment(request, env),
    input: request.prompt,
    timeoutSeconds: request.limits.attemptSeconds,
    idleSeconds: request.limits.idleSeconds,
    signal: AbortSignal.any([request.signal, enough.signal]),
    firstSignal: cli.firstSignal,
    log: request.log,
    onLine(line, stream) {
      transcript.read(line, stream);
      if (transcript.hopeless) enough.abort();
      if (transcript.ending) {
        grace ??= setTimeout(() => enough.abort(), graceMs);
      } else {
        clearTimeout(grace);
        grace = undefined;
      }
    },
  });
  clearTimeout(grace);

  const stopped = finished.ending === 'stopped' && request.signal.aborted;
  const ending = stopped ? { kind: 'stopped' as const } : decideEnding(command.file, cli, transcript, finished);
  // A script that crashed has said why on stderr alone.
  const lastWords = transcript.lastText || (cli.structured || finished.exitCode === 0 ? '' : finished.output);
  return {
    ending: shorten.ending(ending),
    toolCalls: transcript.toolCalls || cli.noToolCalls,
    costUsd: transcript.costUsd,
    ...readUsage?.(),
    finalText: shorten.text(lastWords),
    answer: cli.structured ? transcript.lastText : transcript.allText,
    durationMs: finished.durationMs,
  };
}
