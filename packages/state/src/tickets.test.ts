import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { oneOffTracker } from '#core';
import { readTickets, writeTickets } from './ticket-store.js';
import { Tickets } from './tickets.js';

test('a task of --do that is stored while the tracker is being asked is kept', async () => {
  const repository = { stateDirectory: mkdtempSync(join(tmpdir(), 'tickets-')) };
  onTestFinished(() => rmSync(repository.stateDirectory, { recursive: true }));
  const list = async () => {
    await Promise.resolve();
    writeTickets(repository, 'app', [{ id: 'do-1', ticket: { tracker: oneOffTracker } }]);
    return { tickets: [{ id: '12', ticket: { tracker: 'slow' } }], warnings: [] };
  };
  await new Tickets(repository, 'app', [{ name: 'slow', list }], true).list();
  expect(readTickets(repository, 'app').map(({ id }) => id)).toEqual(['12', 'do-1']);
});
