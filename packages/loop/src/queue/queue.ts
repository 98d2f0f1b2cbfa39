import type { Lock } from '#git';

/**
 * The gates' worktree, the branch and what is known of its tip belong to one worker at a time, among all the runs of a
 * workspace. The workers of this process go in order, and `lock` keeps the others out.
 */
export class Queue {
  #last: Promise<void> = Promise.resolve();
  #needs = 0;

  /** `isNeeded` tells whether the run must have the turn once more, even after a stop. */
  constructor(private readonly lock: (isNeeded: () => boolean) => Promise<Lock>) {}

  /** Until the result is called, a stop ends no worker's wait for the turn. */
  insist(): () => void {
    this.#needs++;
    return () => void this.#needs--;
  }

  async enter(): Promise<Lock> {
    const before = this.#last;
    let next = (): void => {};
    this.#last = new Promise((resolve) => (next = resolve));
    await before;
    try {
      const lock = await this.lock(() => this.#needs > 0);
      return {
        release() {
          next();
          lock.release();
        },
      };
    } catch (error) {
      next();
      throw error;
    }
  }
}

/** One worker's place in the queue. A worker has the turn at all times, except while it waits for an agent or for others. */
export class Turn {
  #held: Lock | undefined;

  constructor(readonly queue: Queue) {}

  get isHeld(): boolean {
    return this.#held !== undefined;
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#held = await this.queue.enter();
    try {
      return await work();
    } finally {
      this.#leave();
    }
  }

  /** Lets others go on during `work`, so the branch may have moved afterwards. If `work` throws, the turn stays given up. */
  async away<T>(work: () => Promise<T>): Promise<T> {
    if (!this.#held) return work();
    this.#leave();
    const result = await work();
    this.#held = await this.queue.enter();
    return result;
  }

  /** The same for an agent, whose work is still checked and landed after a stop. */
  async awayForAgent<T>(work: () => Promise<T>): Promise<T> {
    return this.away(work).finally(this.queue.insist());
  }

  #leave(): void {
    const held = this.#held;
    this.#held = undefined;
    held?.release();
  }
}
