import { fingerprint, oneOffTracker, type Ticket, type TicketFacts, type TicketReport, type Tracker } from '#core';
import type { Repository } from '#git';
import { Orders } from './orders.js';
import { addFinished, readTickets, writeTickets } from './ticket-store.js';

// More often than a person would edit one ticket in a run.
const mostChanges = 5;

/** The tickets of one run: what its trackers list, with what this clone remembers of them. */
export class Tickets {
  readonly byId = new Map<string, Ticket>();
  /** Those that have landed, and that their tracker no longer lists. It is still owed the news of the merge. */
  readonly unlisted = new Set<string>();
  readonly warnings: string[] = [];
  /** What stays stored, and is not this run's: unfinished tasks of `--do`, and during one of those all other tickets. */
  readonly #parked: Ticket[] = [];
  readonly #changes = new Map<string, number>();

  constructor(
    private readonly repository: Repository,
    private readonly project: string,
    private readonly trackers: Tracker[] = [],
    /** Nothing may be stored beside a running build. */
    private readonly isStored = false,
  ) {}

  async list(): Promise<this> {
    const listings = await Promise.all(this.trackers.map((tracker) => tracker.list()));
    // Only now, since a build may have begun and stored a ticket while `ralph-status` waited for the tracker.
    const stored = new Map(readTickets(this.repository, this.project).map((ticket) => [ticket.id, ticket]));
    for (const { tickets, warnings } of listings) {
      this.warnings.push(...warnings);
      for (const ticket of tickets) this.byId.set(ticket.id, remembering(ticket, stored.get(ticket.id)));
    }
    const skipped = new Orders(this.repository, this.project).skipped();
    for (const ticket of [...stored.values()].filter(({ id }) => !this.byId.has(id))) {
      const { tracker, told, landed } = ticket.ticket;
      if (tracker === oneOffTracker) {
        if (landed && this.isStored) addFinished(this.repository, this.project, ticket);
        if (!landed && !skipped.has(ticket.id)) this.#parked.push(ticket);
      } else if (!this.#trackerOf(ticket)) {
        if (this.trackers.some(({ name }) => name === oneOffTracker)) this.#parked.push(ticket);
      } else if ((landed || told?.state === 'done') && told?.state !== 'merged') {
        this.byId.set(ticket.id, ticket);
        this.unlisted.add(ticket.id);
      }
    }
    if (stored.size + this.byId.size > 0) this.#store();
    return this;
  }

  /** Reads a ticket anew. One that is closed leaves the run, as does one whose text never holds still. */
  async refresh(id: string): Promise<'kept' | 'closed' | 'restless'> {
    const before = this.byId.get(id);
    const found = before && (await this.#trackerOf(before)?.find(id));
    const changes = (this.#changes.get(id) ?? 0) + (found && fingerprint(found) !== fingerprint(before) ? 1 : 0);
    this.#changes.set(id, changes);
    if (!found || changes > mostChanges) {
      this.remove(id);
      return found ? 'restless' : 'closed';
    }
    this.byId.set(id, remembering(found, before));
    if (changes > 0) this.#store();
    return 'kept';
  }

  remove(id: string): void {
    this.byId.delete(id);
    this.#store();
  }

  /** The journal forgets a task that has landed, and its tracker may not be reached until the next run. */
  noteLanding(id: string, landed: TicketFacts['landed']): void {
    this.#amend(id, { landed });
  }

  /** What has landed for it, and what it has been told, no longer count. */
  reopen(id: string, openSince = Date.now()): void {
    this.#amend(id, { openSince, told: undefined, landed: undefined });
  }

  async report(ticket: Ticket, report: TicketReport): Promise<void> {
    await this.#trackerOf(ticket)?.report(report);
    const { state, commit, fingerprint } = report;
    this.#amend(ticket.id, { told: { state, commit, fingerprint } });
  }

  #amend(id: string, facts: Partial<TicketFacts>): void {
    const ticket = this.byId.get(id);
    if (!ticket) return;
    this.byId.set(id, { ...ticket, ticket: { ...ticket.ticket, ...facts } });
    this.#store();
  }

  #store(): void {
    if (this.isStored) writeTickets(this.repository, this.project, [...this.byId.values(), ...this.#parked]);
  }

  #trackerOf({ ticket }: Ticket): Tracker | undefined {
    return this.trackers.find(({ name }) => name === ticket.tracker);
  }
}

/** Not every tracker keeps what it is told. What came before a reopening no longer counts. */
function remembering(listed: Ticket, stored: Ticket | undefined): Ticket {
  const [there, here] = [listed.ticket.openSince ?? 0, stored?.ticket.openSince ?? 0];
  if (!stored || there > here || stored.ticket.tracker !== listed.ticket.tracker) return listed;
  const { openSince, landed, told } = stored.ticket;
  const facts = { openSince, landed, told: there < here ? told : (listed.ticket.told ?? told) };
  return { ...listed, ticket: { ...listed.ticket, ...facts } };
}
