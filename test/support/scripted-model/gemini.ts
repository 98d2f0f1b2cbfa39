import { resolve } from 'node:path';

/** The Gemini API, as gemini uses it. */
export const gemini = {
  path: /:(streamG|g)enerateContent$/,

  offersTools: (body) => body.tools?.some(({ functionDeclarations }) => functionDeclarations?.length > 0),

  read({ contents }) {
    const firstAnswer = contents.findIndex(({ role }) => role === 'model');
    const opening = (firstAnswer < 0 ? contents : contents.slice(0, firstAnswer)).flatMap(({ parts }) => parts);
    return {
      prompt: opening
        .map(({ text }) => text)
        .filter((text) => !text.startsWith('<session_context>'))
        .join('\n'),
      turn: contents.filter(({ role }) => role === 'model').length,
      cwd: /Workspace Directories:\**\s*- (.+)/.exec(opening[0].text)?.[1],
      results: contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
        .map(({ output, error }) => output ?? error),
    };
  },

  answer(step, { url, cwd = '' }) {
    const call = toolCall(step, cwd);
    const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: step.text }];
    const body = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: 1200,
        cachedContentTokenCount: 200,
        candidatesTokenCount: 40,
        thoughtsTokenCount: 10,
        totalTokenCount: 1250,
      },
    };
    return url.includes(':stream') ? { events: [body] } : { body };
  },

  fail(kind) {
    const detail = (type, fields) => ({ '@type': `type.googleapis.com/google.rpc.${type}`, ...fields });
    const quota = (period, retryDelay) => [
      detail('QuotaFailure', { violations: [{ quotaId: `GenerateRequestsPer${period}PerProjectPerModel` }] }),
      detail('RetryInfo', { retryDelay }),
    ];
    const exceeded = 'You exceeded your current quota, please check your plan and billing details.';
    const [code, status, message, details] = {
      'rate-limit': [429, 'RESOURCE_EXHAUSTED', `${exceeded} Please retry in 1s.`, quota('Minute', '1s')],
      'long-rate-limit': [429, 'RESOURCE_EXHAUSTED', `${exceeded} Please retry in 3600s.`, quota('Hour', '3600s')],
      'usage-limit': [429, 'RESOURCE_EXHAUSTED', `${exceeded} Please retry in 3600s.`, quota('Day', '3600s')],
      overloaded: [503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.'],
      server: [500, 'INTERNAL', 'An internal error has occurred.'],
      'bad-key': [400, 'INVALID_ARGUMENT', 'API key not valid. Please pass a valid API key.'],
      'no-credit': [429, 'RESOURCE_EXHAUSTED', 'Your prepayment credits are depleted.'],
      'unknown-model': [404, 'NOT_FOUND', 'models/no-such-model is not found for API version v1beta.'],
      context: [
        400,
        'INVALID_ARGUMENT',
        'The input token count (1250000) exceeds the maximum number of tokens allowed (1048576).',
      ],
    }[kind];
    return { status: code, body: { error: { code, message, status, details } } };
  },
};

function toolCall({ write, read, shell, mcp, tool }, cwd) {
  if (write) return { name: 'write_file', input: { file_path: resolve(cwd, write.path), content: write.content } };
  if (read) return { name: 'read_file', input: { file_path: resolve(cwd, read) } };
  if (shell) return { name: 'run_shell_command', input: { command: shell } };
  if (mcp) return { name: `mcp_${mcp.server}_${mcp.tool}`, input: {} };
  return tool;
}
