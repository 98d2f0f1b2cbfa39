import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropic } from './scripted-model/anthropic.js';
import { chat } from './scripted-model/chat.js';
import { gemini } from './scripted-model/gemini.js';
import { openai } from './scripted-model/openai.js';

export type ErrorKind =
  | 'rate-limit'
  | 'long-rate-limit'
  | 'usage-limit'
  | 'overloaded'
  | 'server'
  | 'bad-key'
  | 'no-credit'
  | 'unknown-model'
  | 'context';

export type Step =
  | { text: string }
  /** `path` is relative to the CLI's working directory. */
  | { write: { path: string; content: string } }
  | { read: string }
  | { shell: string }
  | { mcp: { server: string; tool: string } }
  /** Any other tool, by the CLI's own name for it. */
  | { tool: { name: string; input: unknown } }
  | { error: ErrorKind }
  | { hang: true };

export interface Turn {
  /** The task prompt that the conversation began with. */
  prompt: string;
  /** How many answers the conversation already holds. An error is no answer, so a retry has the same number. */
  turn: number;
  cwd: string;
  /** What the conversation's tool calls returned so far. */
  results: string[];
  /** The request as the CLI sent it. */
  body: unknown;
}

/** Every conversation plays a list from its start. Past its end, or on undefined, the model says "Done." */
export type Script = Step[] | ((turn: Turn) => Step | undefined | Promise<Step | undefined>);

/**
 * A model server on loopback that speaks every CLI's API. `requests` fills with each turn asked for.
 * Each answer uses 1000 tokens of input, 200 from the cache and 50 of output.
 */
export async function startScriptedModel(script: Script) {
  const requests: Turn[] = [];
  const server = createServer(async (request, response) => {
    const { url } = request;
    const api = [anthropic, openai, gemini, chat].find(({ path }) => path.test(url.split('?')[0]));
    if (!api || request.method !== 'POST') return void response.writeHead(404).end();
    try {
      const body = await json(request);
      // A request without tools is the CLI's own business, such as a title or a summary.
      if (!api.offersTools(body)) return send(response, api.answer({ text: 'Noted.' }, { url, body }));
      const turn = { ...api.read(body), body };
      requests.push(turn);
      const step = (Array.isArray(script) ? script[turn.turn] : await script(turn)) ?? { text: 'Done.' };
      if (!('hang' in step))
        send(response, 'error' in step ? api.fail(step.error) : api.answer(step, { ...turn, url }));
    } catch (error) {
      send(response, { status: 400, body: { error: { message: `The script failed: ${error.stack}` } } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    async close() {
      if (!server.listening) return;
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function send(response, { status = 200, headers = {}, body = undefined, events = undefined }) {
  response.writeHead(status, { 'content-type': events ? 'text/event-stream' : 'application/json', ...headers });
  const stream = events?.map(toFrame).join('');
  response.end(stream ?? JSON.stringify(body));
}

function toFrame(event) {
  const data = `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  return event.type ? `event: ${event.type}\n${data}` : data;
}
