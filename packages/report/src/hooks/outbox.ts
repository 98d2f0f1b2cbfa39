import type { HookCall } from './calls.js';

export interface Failure {
  /** A phrase that follows the receiver's name. */
  problem: string;
  /** It used up its time, as its next calls may. */
  isSlow?: boolean;
}

/** The user's hooks, or the webhook. */
export interface Receiver {
  wants(call: HookCall): boolean;
  /** What a warning about this call begins with. */
  nameOf(call: HookCall): string;
  /** Ends within a time limit of its own, and at once when the signal aborts. */
  deliver(call: HookCall, signal: AbortSignal): Promise<Failure | undefined>;
  close?(): Promise<void>;
}

// How long calls may go on after Ctrl-C.
const graceMs = 5000;

/** Hands calls to a receiver one after another, beside the run. Whatever goes wrong there becomes a warning. */
export class Outbox {
  readonly #cutOff = new AbortController();
  readonly #givenUp = new Set<HookCall['name']>();
  readonly #dropped = new Map<string, number>();
  #last = Promise.resolve();
  #isClosing = false;

  constructor(
    readonly receiver: Receiver,
    private readonly warn: (text: string) => void,
  ) {}

  send(call: HookCall): void {
    if (this.receiver.wants(call)) this.#last = this.#last.then(() => this.#deliver(call));
  }

  /** Waits for the calls that are left. One that now uses up its time takes the others of its kind with it. */
  async close(stop: AbortSignal): Promise<void> {
    this.#isClosing = true;
    let timer: NodeJS.Timeout | undefined;
    const hurry = (): void => void (timer = setTimeout(() => this.#cutOff.abort(), graceMs));
    if (stop.aborted) hurry();
    else stop.addEventListener('abort', hurry);
    await this.#last;
    stop.removeEventListener('abort', hurry);
    clearTimeout(timer);
    await this.receiver.close?.();
    for (const [name, count] of this.#dropped)
      this.warn(`${name} missed ${count === 1 ? 'an event' : `${count} events`}, since the run could wait no longer.`);
  }

  async #deliver(call: HookCall): Promise<void> {
    const name = this.receiver.nameOf(call);
    const { signal } = this.#cutOff;
    const isDropped = signal.aborted || this.#givenUp.has(call.name);
    const failure = isDropped
      ? undefined
      : await this.receiver.deliver(call, signal).catch((error): Failure => ({ problem: `failed: ${String(error)}` }));
    if (isDropped || signal.aborted) this.#dropped.set(name, (this.#dropped.get(name) ?? 0) + 1);
    else if (failure) this.warn(`${name} ${failure.problem}`);
    if (failure?.isSlow && this.#isClosing) this.#givenUp.add(call.name);
  }
}
