import type { GateResult } from '#core';
import type { GateWorktree } from '#git';
import type { LayerCheck, Session, Warnings } from '#project';
import type { Records } from '#state';
import type { Contents, Site } from '#worktrees';
import type { Baseline } from './baseline.js';

/** What it takes to run verify layers in the gates' worktree. Whoever does that holds the merge lock. */
export interface GateContext extends Session, Records {
  gateSite: Site<GateWorktree>;
  baseline: Baseline;
  warnings: Warnings;
  hooks: GateHooks[];
  /** Set for `ralph-verify --attempt`, whose verdict spends no attempt. */
  isAdvice?: boolean;
}

/** How a check follows what happens in the gates' worktree while it is not running itself. */
export interface GateHooks {
  /** Before the first task, and again when someone else has moved the branch. */
  onTip?(context: GateContext, tip: string): Promise<void>;
  /** The run itself has moved the branch. */
  onLanded?(from: string, to: string): void;
  /** Wraps each run of a layer, or of the layers that run together. */
  aroundLayer?(
    context: GateContext,
    contents: Contents,
    checks: LayerCheck[],
    runLayer: RunLayer,
  ): Promise<GateResult[]>;
}

export type RunLayer = (mayUseCache: boolean) => Promise<GateResult[]>;
