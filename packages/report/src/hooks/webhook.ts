import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, type Webhook } from '#config';
import type { Failure, Receiver } from './outbox.js';
import { slackMessage } from './slack.js';

const tries = 3;
const answerSeconds = 10;
const longestPauseSeconds = 30;

/** Posts Slack's JSON. Its URL is a secret, so no failure quotes an error's message or more of an answer than Slack's code. */
export function webhookReceiver({ urlVariable, on }: Webhook, url: string): Receiver {
  return {
    wants: (call) => on.some((kind) => kind === slackMessage(call)?.kind),
    nameOf: () => `The webhook in ${urlVariable}`,
    async deliver(call, signal) {
      const body = JSON.stringify(slackMessage(call)?.message);
      for (let attempt = 1; ; attempt++) {
        const failure = await post(url, body, signal);
        if (failure?.pauseSeconds === undefined) return failure;
        if (attempt === tries || failure.pauseSeconds > longestPauseSeconds) return { ...failure, isSlow: true };
        await sleep(failure.pauseSeconds * 1000, undefined, { signal });
      }
    },
  };
}

/** Why nothing can be posted to what the variable holds. */
export function urlProblem({ urlVariable }: Webhook, url: string | undefined): string | undefined {
  const parsed = url && URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return undefined;
  const state = url ? 'is no http or https URL, or has a user name in it' : 'is not set';
  return `${urlVariable} ${state}, so the webhook gets no message. Set it to the webhook's URL, in your shell or in a git-ignored .env file.`;
}

async function post(
  url: string,
  body: string,
  signal: AbortSignal,
): Promise<(Failure & { pauseSeconds?: number }) | undefined> {
  const timeout = AbortSignal.timeout(answerSeconds * 1000);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([signal, timeout]),
    });
    const { ok, status, headers } = response;
    const text = await response.text().catch(() => '');
    if (ok) return undefined;
    const answered = `answered ${status}${/^[a-z_]{1,60}$/.test(text) && !url.includes(text) ? ` ${text}` : ''}`;
    if (status !== 429 && status < 500)
      return { problem: `${answered}. Check that its URL is current, and that its channel still exists.` };
    const pauseSeconds = Number(/^\d+$/.exec(headers.get('retry-after') ?? '')?.[0] ?? 1);
    return { problem: `${answered}, and a message is lost.`, pauseSeconds };
  } catch (error) {
    // The message may have arrived, so it is not sent again.
    if (timeout.aborted) return { problem: `did not answer in ${answerSeconds} s.`, isSlow: true };
    const code = errorCode((error as Error).cause);
    return { problem: `could not be reached${code ? ` (${code})` : ''}, and a message is lost.`, pauseSeconds: 1 };
  }
}
