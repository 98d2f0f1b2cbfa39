import type { NxJsonConfiguration, TargetConfiguration } from '@nx/devkit';
import type { RalphConfig } from '#config';
import type { NxSettings } from './projects.js';

export type Input = NonNullable<TargetConfiguration['inputs']>[number];

/**
 * What a project's layers declare outside the project and its dependencies. A command that declares nothing may read any
 * file, which counts only where the project `ownsCommands`. Inference sees no target that another plugin infers.
 */
export function inputsOfLayers(
  layers: RalphConfig['verify'],
  nxJson: NxJsonConfiguration,
  { targets, namedInputs }: NxSettings,
  ownsCommands: boolean,
): Input[] {
  const inputs = new Set<Input>(['default']);
  for (const setting of layers?.flat() ?? ['build', 'typecheck', 'lint', 'test', 'e2e']) {
    const layer = typeof setting === 'string' ? { target: setting } : setting;
    const { target = '', command } = layer;
    if (command && !layer.inputs && ownsCommands) return ['{workspaceRoot}/**/*'];
    const sources = [layer, ...[nxJson.targetDefaults?.[target] ?? []].flat(), targets?.[target]];
    for (const input of sources.flatMap((source) => listOf(source?.inputs))) inputs.add(input);
  }
  const outside = new Map<string, Input>();
  for (const input of inputs) {
    const text =
      typeof input === 'string' ? input : 'fileset' in input ? input.fileset : 'json' in input ? input.json : '';
    const name = typeof input === 'object' && 'input' in input ? input.input : String(text).replace(/^\^/, '');
    if (typeof input === 'object' && 'projects' in input && !['self', 'dependencies'].includes(String(input.projects)))
      outside.set(JSON.stringify(input.projects), { input: 'default', projects: input.projects });
    else if (String(text).startsWith('{workspaceRoot}/')) outside.set(text, text);
    else for (const inner of listOf(namedInputs?.[name] ?? nxJson.namedInputs?.[name])) inputs.add(inner);
  }
  return [...outside.values()];
}

/** A manifest may hold anything, and it is for Nx to say what is wrong with it. */
function listOf(inputs: unknown): Input[] {
  return Array.isArray(inputs)
    ? (inputs as Input[]).filter((input) => input && /string|object/.test(typeof input))
    : [];
}
