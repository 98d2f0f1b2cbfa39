import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { ending, type Exit, type Program, start } from './child.js';

const idleMs = 1000;
// Git keeps what it has parsed, and the packs that it has opened, for as long as it lives.
const mostRequests = 500;

/**
 * A program that answers one request after another, which saves its start. Requests that overlap get a process each.
 * Nobody has to close it: a process ends when it has been idle for a moment, or with this one, since its input then ends.
 */
export class Standby {
  readonly #idle = new Set<Member>();

  constructor(private readonly program: Program) {}

  /** The answer is whole when it ends in `last`, which is left out. Its code is 0 unless the program ended instead. */
  async ask(request: string | Buffer, last: string): Promise<Exit> {
    const [member = new Member(this.program, (ended) => this.#idle.delete(ended))] = this.#idle;
    this.#idle.delete(member);
    const answer = await member.ask(request, Buffer.from(last));
    if (member.rest()) this.#idle.add(member);
    return answer;
  }
}

class Member {
  readonly #child: ChildProcessWithoutNullStreams;
  #requests = 0;
  #hasLeft = false;
  #timer?: NodeJS.Timeout;
  #stderr = '';
  #pending?: { last: Buffer; chunks: Buffer[]; tail: Buffer; resolve: (answer: Exit) => void };

  constructor(
    program: Program,
    private readonly onLeave: (member: Member) => void,
  ) {
    this.#child = start(program).on('exit', () => this.#leave());
    this.#child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr?.on('data', (chunk: Buffer) => (this.#stderr += chunk.toString()));
    void ending(this.#child).then(({ code, cause }) => {
      this.#leave();
      this.#pending?.resolve({
        code: code || undefined,
        stdout: Buffer.alloc(0),
        stderr: cause ?? this.#stderr.trim(),
      });
    });
  }

  ask(request: string | Buffer, last: Buffer): Promise<Exit> {
    clearTimeout(this.#timer);
    this.#keepAlive('ref');
    this.#requests++;
    this.#stderr = '';
    this.#child.stdin?.write(request);
    return new Promise((resolve) => (this.#pending = { last, chunks: [], tail: Buffer.alloc(0), resolve }));
  }

  /** Returns whether it can be asked again. */
  rest(): boolean {
    this.#keepAlive('unref');
    if (this.#requests >= mostRequests) this.#leave();
    else this.#timer = setTimeout(() => this.#leave(), idleMs).unref();
    return !this.#hasLeft;
  }

  #receive(chunk: Buffer): void {
    const pending = this.#pending;
    if (!pending) return;
    const { last, chunks } = pending;
    chunks.push(chunk);
    pending.tail = Buffer.concat([pending.tail, chunk.subarray(-last.length)]).subarray(-last.length);
    if (!pending.tail.equals(last)) return;
    this.#pending = undefined;
    pending.resolve({ code: 0, stdout: Buffer.concat(chunks).subarray(0, -last.length), stderr: '' });
  }

  #leave(): void {
    this.#hasLeft = true;
    this.#child.stdin?.end();
    this.onLeave(this);
  }

  #keepAlive(how: 'ref' | 'unref'): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as (Socket | undefined)[])]) handle?.[how]();
  }
}
