import type { RalphConfig } from '#config';

export type {
  AgentConfig,
  AgentName,
  CommitConfig,
  CopyConfig,
  LayerConfig,
  LimitsConfig,
  ProjectConfig,
  RalphConfig,
  ServicesConfig,
  WorktreeConfig,
} from '#config';
export type { RalphPluginOptions } from './inference/targets.js';

/** Gives the config its types. It is checked when a Ralph target runs. */
export function defineConfig(config: RalphConfig): RalphConfig {
  return config;
}
