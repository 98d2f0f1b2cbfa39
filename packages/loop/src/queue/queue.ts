import type { Lock } from '#git';

/**
 * The gates' worktree, the branch and what is known of its tip belong to one worker at a time, among all the runs of a
 * workspace. The workers of this process go in order, and `lock` keeps the others out.
 */
export class Queue {
  #last: Promise<void> = Promise.resolve();

  constructor(private readonly lock: () => Promise<Lock>) {}

  async enter(): Promise<Lock> {
    const before = this.#last;
    let next = (): void => {};
    this.#last = new Promise((resolve) => (next = resolve));
    await before;
    try {
      const lock = await this.lock();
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

  #leave(): void {
    const held = this.#held;
    this.#held = undefined;
    held?.release();
  }
}
