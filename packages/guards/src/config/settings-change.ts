import type { Block } from './read.js';
import type { Tool } from './tools.js';

export interface SettingsChange {
  before: Block[];
  after: Block[];
  folder: string;
  newFolder: string;
  checks: Tool['checks'];
  areTestsReported(): Promise<boolean>;
  /** The files that the tool checked and that still exist, under their old and new paths. */
  checked: Survivor[];
  /** Likewise for the code whose coverage it may measure. */
  measured: Survivor[];
  /** The settings of the other configurations that the attempt changed. */
  elsewhere?: { before: Block[]; after: Block[] };
}

export interface Survivor {
  before: string;
  after: string;
}
