// The smallest MCP server on stdio. Its one tool, `ping`, answers with its argument and its GREETING variable.
import { createInterface } from 'node:readline';

const answer = ['pong', process.argv[2], process.env.GREETING].filter(Boolean).join(' ');

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'ping', version: '1.0.0' },
    },
    'tools/list': { tools: [{ name: 'ping', description: 'Answers.', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: answer }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
