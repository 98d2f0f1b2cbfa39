import type { Graph, TestResult } from '#core';
import type { Place } from '#workspace';

export interface Request {
  place: Place;
  graph: Graph;
  projects: string[];
  /** A layer has one of these two. A command has one project. */
  target?: string;
  command?: string;
  /** A glob of JUnit files. */
  results?: string;
  /** The test files that matter, from the workspace root. */
  only?: string[];
  /** Starts the name of the temp folder, so that it is cleared up if the run is killed. */
  runId: string;
  /** Masks the secrets in a text, and makes its paths relative. */
  clean: (text: string) => string;
  warn: (text: string) => void;
}

/** Gets the results of one run of a layer. */
export interface Collector {
  /** Where to run the layer. */
  place: Place;
  /** What to run for a shell command. */
  script(command: string): string;
  /** By project, after the run, for one of the layers that shared it. A project for which no runner reported is left out. */
  read(layer?: Pick<Request, 'target' | 'projects'>): Promise<Map<string, TestResult[]>>;
  close(): void;
}
