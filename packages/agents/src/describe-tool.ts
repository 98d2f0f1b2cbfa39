import { asText, type Fields } from './loose.js';

const subjects = [
  'file_path',
  'filePath',
  'notebook_path',
  'command',
  'pattern',
  'path',
  'dir_path',
  'skill',
  'name',
  'url',
  'query',
  'description',
];

const verbs: [string, RegExp][] = [
  ['Run', /^(bash|powershell|run_shell_command)$/i],
  ['Write', /^(write|write_file|create)$/],
  ['Edit', /^(edit|replace|apply_patch)$/],
  ['Read', /^(read|read_file|view)$/],
];

/** One line for a tool call, in the same words whichever CLI made it. */
export function describeTool(name: string, input: Fields): string {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  if (server) return `MCP ${server} ${tool}`;
  const verb = verbs.find(([, names]) => names.test(name))?.[0] ?? name;
  return `${verb} ${subjects.map((key) => asText(input[key])).find(Boolean) ?? ''}`;
}
