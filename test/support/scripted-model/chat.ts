import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { openaiError } from './openai.js';

/** The Chat Completions API, as opencode and copilot use it. */
export const chat = {
  path: /^\/v1\/chat\/completions$/,

  offersTools: (body) => body.tools?.length > 0,

  read({ messages }) {
    return {
      prompt: textOf(messages.find(({ role }) => role === 'user').content),
      turn: messages.filter(({ role }) => role === 'assistant').length,
      cwd: /working directory: (.+)/i.exec(messages.map(({ content }) => textOf(content)).join('\n'))?.[1],
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
    };
  },

  answer(step, { body, cwd = '' }) {
    const isCopilot = body.tools?.some((tool) => tool.function?.name === 'view');
    const call = step.tool ?? (isCopilot ? copilotCall : opencodeCall)(step, cwd);
    const asked = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const message = call
      ? { role: 'assistant', tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: asked }] }
      : { role: 'assistant', content: step.text };
    const finish_reason = call ? 'tool_calls' : 'stop';
    const usage = {
      prompt_tokens: 1200,
      prompt_tokens_details: { cached_tokens: 200 },
      completion_tokens: 50,
      completion_tokens_details: { reasoning_tokens: 10 },
      total_tokens: 1250,
    };
    const head = { id: `chatcmpl-${randomUUID()}`, created: 1, model: body.model };
    if (!body.stream) {
      return { body: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage } };
    }
    const chunk = { ...head, object: 'chat.completion.chunk' };
    return {
      events: [
        { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
        { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
        '[DONE]',
      ],
    };
  },

  fail(kind) {
    const { status, headers, error } = openaiError(kind);
    return { status, headers, body: { error } };
  },
};

function opencodeCall({ write, read, shell, mcp }, cwd) {
  if (write) return { name: 'write', input: { filePath: resolve(cwd, write.path), content: write.content } };
  if (read) return { name: 'read', input: { filePath: resolve(cwd, read) } };
  if (shell) return { name: 'bash', input: { command: shell, description: 'Run' } };
  return mcp && { name: `${mcp.server}_${mcp.tool}`, input: {} };
}

function copilotCall({ write, read, shell, mcp }, cwd) {
  if (write) return { name: 'create', input: { path: resolve(cwd, write.path), file_text: write.content } };
  if (read) return { name: 'view', input: { path: resolve(cwd, read) } };
  if (shell) return { name: 'bash', input: { command: shell, description: 'Run' } };
  return mcp && { name: `${mcp.server}-${mcp.tool}`, input: {} };
}

function textOf(content) {
  return typeof content === 'string' ? content : (content ?? []).map(({ text = '' }) => text).join('\n');
}
