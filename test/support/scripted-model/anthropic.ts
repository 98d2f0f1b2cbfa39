import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';

/** The Messages API, as claude uses it. */
export const anthropic = {
  path: /^\/v1\/messages$/,

  offersTools: (body) => body.tools?.length > 0,

  read({ system, messages }) {
    const everything = [...texts(system), ...messages.flatMap(({ content }) => texts(content))].join('\n');
    return {
      prompt: texts(messages.find(({ role }) => role === 'user').content).at(-1),
      turn: messages.filter(({ role }) => role === 'assistant').length,
      cwd: /working directory: (.+)/i.exec(everything)?.[1],
      results: messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === 'tool_result')
        .map(({ content }) => texts(content).join('\n')),
    };
  },

  answer(step, { body, cwd = '' }) {
    const call = toolCall(step, cwd);
    const block = call ? { type: 'tool_use', id: `toolu_${randomUUID()}`, ...call } : { type: 'text', text: step.text };
    const stop_reason = call ? 'tool_use' : 'end_turn';
    const usage = { input_tokens: 1000, cache_read_input_tokens: 200, output_tokens: 50 };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: body.model, usage };
    if (!body.stream) return { body: { ...message, content: [block], stop_reason } };
    const [empty, delta] = call
      ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }]
      : [{ text: '' }, { type: 'text_delta', text: step.text }];
    return {
      events: [
        { type: 'message_start', message: { ...message, content: [] } },
        { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason }, usage },
        { type: 'message_stop' },
      ],
    };
  },

  fail(kind) {
    const usageLimit = {
      'retry-after': '3600',
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(Math.floor(Date.now() / 1000) + 3600),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    const [status, type, message, headers] = {
      'rate-limit': [429, 'rate_limit_error', 'This request would exceed your rate limit.', { 'retry-after': '1' }],
      'long-rate-limit': [
        429,
        'rate_limit_error',
        'This request would exceed your rate limit.',
        { 'retry-after': '3600' },
      ],
      'usage-limit': [429, 'rate_limit_error', "This request would exceed your account's rate limit.", usageLimit],
      overloaded: [529, 'overloaded_error', 'Overloaded'],
      server: [500, 'api_error', 'Internal server error'],
      'bad-key': [401, 'authentication_error', 'invalid x-api-key'],
      'no-credit': [400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'],
      'unknown-model': [404, 'not_found_error', 'model: no-such-model'],
      context: [400, 'invalid_request_error', 'prompt is too long: 1250000 tokens > 1000000 maximum'],
    }[kind];
    return { status, headers, body: { type: 'error', error: { type, message } } };
  },
};

function toolCall({ write, read, shell, mcp, tool }, cwd) {
  if (write) return { name: 'Write', input: { file_path: resolve(cwd, write.path), content: write.content } };
  if (read) return { name: 'Read', input: { file_path: resolve(cwd, read) } };
  if (shell) return { name: 'Bash', input: { command: shell } };
  if (mcp) return { name: `mcp__${mcp.server}__${mcp.tool}`, input: {} };
  return tool;
}

function texts(content = []) {
  return typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? []);
}
