import { stripVTControlCharacters } from 'node:util';
import type { TestResult } from '#core';
import type { Collector, Request } from './collector.js';
import { collectFromHooks } from './from-hooks.js';
import { collectFromJunit } from './from-junit.js';

const longestText = 1000;

/** Call it just before the layer runs. */
export function collectResults(request: Request): Collector {
  const collector =
    request.results === undefined ? collectFromHooks(request) : collectFromJunit(request, request.results);
  // Cut last, or a part of a secret could remain.
  const tidy = (text: string): string => request.clean(stripVTControlCharacters(text)).slice(0, longestText);
  const tidied = ({ file, name, status, message }: TestResult): TestResult => ({
    file: tidy(file),
    name: tidy(name),
    status,
    ...(status === 'failed' && message && { message: tidy(message.trim()) }),
  });
  return {
    ...collector,
    read: async (layer) =>
      new Map([...(await collector.read(layer))].map(([project, tests]) => [project, tests.map(tidied)])),
  };
}
