/* eslint-disable no-restricted-imports --
   A user's compiler reads these types, so they lead neither to Node's nor to Nx's. And an older `moduleResolution`
   cannot follow `#config`, which would let any key pass. */
import type { RalphConfig } from '../../config/src/config.generated.js';

export type {
  AgentConfig,
  AgentName,
  CommitConfig,
  CopyConfig,
  HooksConfig,
  LayerConfig,
  LimitsConfig,
  PlanConfig,
  ProjectConfig,
  QaConfig,
  RalphConfig,
  ReviewConfig,
  ServicesConfig,
  WebhookConfig,
  WebhookEvent,
  WorktreeConfig,
} from '../../config/src/config.generated.js';
export type {
  AttemptEndEvent,
  HookTask,
  HookTaskState,
  RunEndEvent,
  RunStartEvent,
  TaskEndEvent,
  TaskStartEvent,
} from '../../config/src/hook-events.js';
export type { RalphPluginOptions } from './inference/options.js';

/** Gives the config its types. It is checked when a Ralph target runs. */
export function defineConfig(config: RalphConfig): RalphConfig {
  return config;
}
