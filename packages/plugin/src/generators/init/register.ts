import { type NxJsonConfiguration, readJson, type Tree } from '@nx/devkit';
import { applyEdits, modify } from 'jsonc-parser';
import { defaultTargetNames, type RalphPluginOptions } from '../../inference/targets.js';

const plugin = 'nx-ralph/plugin';

/** Lists the plugin in nx.json unless it is there, and returns the names of its targets. */
export function register(tree: Tree): typeof defaultTargetNames {
  const { plugins } = readJson<NxJsonConfiguration>(tree, 'nx.json');
  const entry = plugins?.find((listed) => (typeof listed === 'string' ? listed : listed.plugin) === plugin);
  if (!entry) tree.write('nx.json', withPlugin(tree.read('nx.json', 'utf8') ?? '', Array.isArray(plugins)));
  const options = typeof entry === 'object' ? (entry.options as RalphPluginOptions | undefined) : undefined;
  return { ...defaultTargetNames, ...options };
}

/** Edits the text, since devkit's `updateJson` drops comments and rewrites the layout. */
function withPlugin(text: string, hasList: boolean): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const options = { formattingOptions: { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length } };
  return applyEdits(
    text,
    hasList ? modify(text, ['plugins', -1], plugin, options) : modify(text, ['plugins'], [plugin], options),
  );
}
