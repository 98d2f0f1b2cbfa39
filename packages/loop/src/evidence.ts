import { type GateResult, emptyRecord, type EvidenceRecord, type Flag, type Rejection } from '#core';
import type { TreeEdit } from '#git';
import type { LayerCheck } from '#project';

/** What one check has found. */
export type Evidence = Details &
  (
    | { status: 'passed' | 'skipped' }
    /** Only a reviewer can let this land. */
    | { status: 'contested'; contest: Contest }
    | { status: 'failed'; rejection: Rejection }
  );

interface Details {
  /** What it has shown, in a few words, for the reviewer and the reports. */
  summary?: string;
  /** The fields of the reports that it fills in, in place of its summary. */
  shows?: Partial<EvidenceRecord>;
  /** The layers that it meant to run, and the results of all that it ran. */
  layers?: LayerCheck[];
  gates?: GateResult[];
  /** Whether Nx's hashes cover all that the attempt has changed. */
  isCacheSafe?: boolean;
  flags?: Flag[];
  originals?: Originals;
  briefing?: Briefing;
  /** Ends what it has left running in the gates' worktree for the checks after it. */
  release?: () => Promise<unknown>;
}

/** What an attempt did to tests or to the gates' definitions, beyond its `mayChange`. */
export interface Contest {
  weakenings: { path: string; reason: string }[];
  /** How the gates fail with those files as they were. */
  withOriginals?: string;
}

/** The edits that put changed tests and definitions back as they were. */
export interface Originals {
  forLayers: TreeEdit[];
  /** Whether only the layers that run tests can tell them from the attempt's files. */
  areForRunnersAlone?: boolean;
  /** A verification has to pass with one of these sets. */
  forVerifications: TreeEdit[][];
}

/** What a reviewer is told and handed. */
export interface Briefing {
  text: string;
  /** Copies of pictures, at paths from the worktree's workspace root. */
  images: { path: string; copyOf: string }[];
  /** An app that the reviewer is to try. */
  app?: { url: string; log?: string };
}

export function passedUnless(rejection: Rejection | undefined): Evidence {
  return rejection ? { status: 'failed', rejection } : { status: 'passed' };
}

export function passedUnlessContested(contest: Contest): Evidence {
  return contest.weakenings.length > 0 ? { status: 'contested', contest } : { status: 'passed' };
}

export function gatesIn(evidence: Evidence[]): GateResult[] {
  return evidence.flatMap(({ gates = [] }) => gates);
}

export function flagsIn(evidence: Evidence[]): Flag[] {
  return evidence.flatMap(({ flags = [] }) => flags);
}

export function contestIn(evidence: Evidence[]): Contest | undefined {
  const all = evidence.flatMap((one) => (one.status === 'contested' ? one.contest : []));
  const withOriginals = all.find((contest) => contest.withOriginals)?.withOriginals;
  return all.length > 0 ? { weakenings: all.flatMap(({ weakenings }) => weakenings), withOriginals } : undefined;
}

/** The evidence as the reports keep it. */
export function recordOf(evidence: Evidence[]): EvidenceRecord {
  const others = evidence.flatMap(({ status, summary, shows }) => (status === 'passed' && !shows && summary) || []);
  const proof = evidence.reduce<EvidenceRecord>((soFar, { shows }) => ({ ...soFar, ...shows }), emptyRecord);
  const flags = flagsIn(evidence);
  return { ...proof, ...(others.length > 0 && { others }), ...(flags.length > 0 && { flags }) };
}
