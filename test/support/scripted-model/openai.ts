import { randomUUID } from 'node:crypto';

/** The Responses API, as codex uses it in code mode, where the model calls tools from JavaScript. */
export const openai = {
  path: /^\/v1\/responses$/,

  offersTools: (body) => [body, ...body.input].some(({ tools }) => tools?.length > 0),

  read({ input }) {
    const isAnswer = ({ type, role }) => role === 'assistant' || type?.endsWith('_call');
    const firstAnswer = input.findIndex(isAnswer);
    const opening = firstAnswer < 0 ? input : input.slice(0, firstAnswer);
    return {
      prompt: textOf(opening.findLast(({ role }) => role === 'user').content),
      turn: input.filter(isAnswer).length,
      cwd: /<cwd>(.+?)<\/cwd>/.exec(opening.map(({ content }) => textOf(content)).join('\n'))?.[1],
      results: input.filter(({ type }) => type?.endsWith('_call_output')).map(({ output }) => textOf(output)),
    };
  },

  answer(step) {
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: 1200,
      input_tokens_details: { cached_tokens: 200 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 10 },
      total_tokens: 1250,
    };
    return {
      events: [
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.done', output_index: 0, item: toItem(step) },
        { type: 'response.completed', response: { id, usage } },
      ],
    };
  },

  fail(kind) {
    const { status, headers, error } = openaiError(kind);
    if (kind === 'context') return { events: [{ type: 'response.failed', response: { status: 'failed', error } }] };
    return { status, headers, body: { error } };
  },
};

export function openaiError(kind) {
  const [status, code, message, more] = {
    'rate-limit': [429, 'rate_limit_exceeded', 'Rate limit reached. Please try again in 1s.'],
    'long-rate-limit': [429, 'rate_limit_exceeded', 'Rate limit reached. Please try again in 3600s.'],
    'usage-limit': [429, 'usage_limit_reached', 'The usage limit has been reached', usageLimit()],
    overloaded: [503, 'server_is_overloaded', 'The server is overloaded.'],
    server: [500, 'server_error', 'The server had an error while processing your request.'],
    'bad-key': [401, 'invalid_api_key', 'Incorrect API key provided.'],
    'no-credit': [429, 'insufficient_quota', 'You exceeded your current quota, please check your billing details.'],
    'unknown-model': [404, 'model_not_found', 'The model `no-such-model` does not exist.'],
    context: [400, 'context_length_exceeded', 'Your input exceeds the context window of this model.'],
  }[kind];
  const wait = { 'rate-limit': '1', 'long-rate-limit': '3600', 'usage-limit': '3600' }[kind];
  return { status, headers: wait && { 'retry-after': wait }, error: { type: code, code, message, ...more } };
}

function usageLimit() {
  return { plan_type: 'plus', resets_at: Math.floor(Date.now() / 1000) + 3600 };
}

function toItem({ text, write, read, shell, mcp, tool }) {
  const call_id = `call_${randomUUID()}`;
  const run = (name, input) => ({
    type: 'custom_tool_call',
    call_id,
    name: 'exec',
    input: `// @exec: {"yield_time_ms": 300000}\ntext(await tools.${name}(${JSON.stringify(input)}))`,
  });
  if (write) return run('apply_patch', toPatch(write));
  if (read) return toItem({ shell: `cat '${read}'` });
  if (shell) return run('exec_command', { cmd: shell, login: false, yield_time_ms: 30_000 });
  if (mcp) return run(`mcp__${mcp.server}__${mcp.tool}`, {});
  if (tool) {
    const [name, namespace] = tool.name.split('.').reverse();
    return { type: 'function_call', call_id, namespace, name, arguments: JSON.stringify(tool.input) };
  }
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
}

/** A patch always ends a file with a line break. */
function toPatch({ path, content }) {
  const lines = content.replace(/\n$/, '').split('\n');
  return ['*** Begin Patch', `*** Add File: ${path}`, ...lines.map((line) => `+${line}`), '*** End Patch'].join('\n');
}

function textOf(content = []) {
  return typeof content === 'string' ? content : (content ?? []).map(({ text = '' }) => text).join('\n');
}
