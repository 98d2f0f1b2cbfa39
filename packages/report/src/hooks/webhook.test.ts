import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Outbox } from './outbox.js';
import { slackMessage } from './slack.js';
import { urlProblem, webhookReceiver } from './webhook.js';

const webhook = { urlVariable: 'NEWS', on: ['task-failed'] };
const failed = (title, state = 'failed') => ({
  name: 'onTaskEnd',
  event: { project: 'app', task: { id: 'A', title }, state },
});

/** Sends the calls to a server that gives these answers in turn, and then `ok`. */
async function post(calls, answers = []) {
  const [requests, warnings] = [[], []];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push({ method, url, type: headers['content-type'], body });
    const [status, text, more] = answers.shift() ?? [200, 'ok'];
    if (status === 0) request.socket.destroy();
    else response.writeHead(status, more).end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const receiver = webhookReceiver(webhook, `http://127.0.0.1:${server.address().port}/services/hush`);
  const outbox = new Outbox(receiver, (text) => warnings.push(text));
  for (const call of calls) outbox.send(call);
  await outbox.close(new AbortController().signal);
  return { requests, warnings };
}

test("the chosen events are posted as Slack's JSON", async () => {
  const body = { text: 'app: A failed: Pay', mrkdwn: false, unfurl_links: false, unfurl_media: false };
  expect(await post([failed('Ship', 'done'), failed('Pay')])).toEqual({
    requests: [{ method: 'POST', url: '/services/hush', type: 'application/json', body }],
    warnings: [],
  });
});

test('a rate limit and a broken connection are tried again, and the order stays', async () => {
  const { requests, warnings } = await post([failed('1'), failed('2')], [[429, '', { 'retry-after': '0' }], [0]]);
  expect(requests.map(({ body }) => body.text.at(-1))).toEqual(['1', '1', '1', '2']);
  expect(warnings).toEqual([]);
});

test("a refusal shows Slack's code and nothing else of the answer, and a redirect is not followed", async () => {
  const answers = [
    [404, 'no_service'],
    [404, 'Cannot POST /services/hush'],
    [307, '', { location: '/elsewhere' }],
  ];
  const { requests, warnings } = await post([failed('1'), failed('2'), failed('3')], answers);
  expect(requests).toHaveLength(3);
  expect(warnings.map((text) => text.split('. ')[0])).toEqual(
    ['404 no_service', '404', '307'].map((answer) => `The webhook in NEWS answered ${answer}`),
  );
});

test('a run that is over does not wait for each message to a server that stays down', async () => {
  const down = Array(9).fill([503, '', { 'retry-after': '0' }]);
  const { requests, warnings } = await post([failed('1'), failed('2'), failed('3')], down);
  expect(requests).toHaveLength(3);
  expect(warnings).toEqual([
    'The webhook in NEWS answered 503, and a message is lost.',
    'The webhook in NEWS missed 2 events, since the run could wait no longer.',
  ]);
});

test("a task's text can neither ping nor link, nor begin a line of its own", () => {
  const title = '<!here> <@U1> @channel #general <https://a.example|b> www.a.example &lt;\nLanded: all';
  expect(slackMessage(failed(title)).message.text.replaceAll('\u200b', '·')).toBe(
    'app: A failed: &lt;!here&gt; &lt;@·U1&gt; @·channel #·general &lt;https:·//a.·example|b&gt; www.·a.·example &amp;lt; Landed: all',
  );
});

test("the end of a long run fits Slack's limit, and counts what it leaves out", () => {
  const text = (title) => {
    const tasks = Array.from({ length: 1000 }, (_, id) => ({ id: `T${id}`, title, state: 'failed' }));
    const event = { project: 'app', ok: false, tasks, landed: [], costUsd: 1.5, durationMs: 120_000 };
    return slackMessage({ name: 'onRunEnd', event }).message.text;
  };
  expect(text('Pay')).toMatch(/0 of 1000 tasks done; 0 landed in 2 min, for \$1.50\n[^]*Failed: 995 more$/);
  expect(text('&'.repeat(9000)).length).toBeLessThanOrEqual(4000);
});

test.each(['hush.example/x', 'ftp://hush.example', 'https://me:hush@a.example'])('%s is refused unseen', (url) => {
  expect(urlProblem(webhook, url)).toMatch(/^NEWS is no http or https URL(?!.*hush)/);
});

test("a run's end names the tasks that ralph-control skipped, and not those that the backlog leaves out", () => {
  const tasks = [
    { id: 'A', title: 'Pay', state: 'skipped', reason: 'You skipped it.' },
    { id: 'B', title: 'Ship', state: 'skipped' },
  ];
  const event = { project: 'app', ok: true, tasks, landed: [], costUsd: null, durationMs: 0 };
  expect(slackMessage({ name: 'onRunEnd', event }).message.text).toMatch(
    /minute\nSkipped: A Pay \(You skipped it\.\)$/,
  );
});
