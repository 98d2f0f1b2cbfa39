import { setTimeout as sleep } from 'node:timers/promises';
import type { LoopEvent, Session, Summary } from '#loop';
import { writePage } from '#report';
import type { Outputs } from '../session.js';

/** Has `report.html` written once, when the build is over. The result takes the build's events. */
export function pageAtEnd(session: Session, { atEnd, print }: Outputs): (event: LoopEvent) => void {
  const { supervisor, signal } = session;
  let summary: Summary | undefined;
  atEnd(async (error) => {
    // Just after Ctrl-C, Nx ends any git that it finds. And whoever pressed it is waiting.
    if (signal.aborted) await sleep(250);
    const diffSeconds = signal.aborted ? 2 : undefined;
    await writePage(session, { mask: supervisor.mask, states: summary?.states, error, diffSeconds }, print);
  });
  return (event) => {
    if (event.type === 'run-ended') summary = event.summary;
  };
}
