import type { LoopEvent, Session, Summary } from '#loop';
import { writePage } from '#report';
import type { Outputs } from '../session.js';

/** Has `report.html` written once, when the build is over. The result takes the build's events. */
export function pageAtEnd(session: Session, { atEnd, print }: Outputs): (event: LoopEvent) => void {
  const { supervisor, signal } = session;
  let summary: Summary | undefined;
  // Whoever has pressed Ctrl-C is waiting.
  atEnd((error) =>
    writePage(
      session,
      { mask: supervisor.mask, states: summary?.states, error, diffSeconds: signal.aborted ? 2 : undefined },
      print,
    ),
  );
  return (event) => {
    if (event.type === 'run-ended') summary = event.summary;
  };
}
