import { quote, weakening, type Finding } from '../finding.js';
import type { Case, Fault, Suite } from '../syntax/index.js';
import { findLosses, pairCases, type Loss } from './pairing.js';

interface SuitePair {
  /** False for a helper or a setup file, whose top level checks its own preconditions at most. */
  isRun: boolean;
  before?: Suite;
  after?: Suite;
}

/** Compares all changed JavaScript tests at once, since cases and assertions may move between files. */
export function compareSuites(pairs: SuitePair[]): Finding[] {
  const newPaths = new Map(pairs.map(({ before, after }) => [before?.path, after?.path]));
  const pathOf = (path: string) => newPaths.get(path) ?? path;
  const old = pairs.flatMap(({ isRun, before }) => before?.cases.filter(({ kind }) => isRun || kind !== 'file') ?? []);
  const now = pairs.flatMap(({ after }) => after?.cases ?? []);
  const counterparts = pairCases(old, now, pathOf);
  // A helper that is gone has no callers left, and its callers are compared with its assertions written out.
  const binding = old.filter((each) => each.skip < 2 && (each.kind !== 'helper' || counterparts.has(each)));
  const losses = findLosses(binding, now, counterparts);

  const findings = binding.flatMap((each) => {
    const counterpart = counterparts.get(each);
    const reasons = reasonsFor(
      each,
      counterpart,
      losses.filter(({ owner }) => owner === each),
    );
    const isDeleted = !counterpart && newPaths.get(each.path) === undefined;
    return reasons.map((reason) =>
      weakening(counterpart?.path ?? pathOf(each.path), isDeleted ? `is deleted, which ${reason}` : reason),
    );
  });
  return [...findings, ...lostWithoutCases(pairs), ...newMarks(pairs)];
}

function reasonsFor(old: Case, now: Case | undefined, losses: Loss[]): string[] {
  const name = `the ${old.kind} ${JSON.stringify(old.title)}`;
  if (old.kind === 'test') {
    const isAbsorbed = losses.length === 0 && old.assertions.some(({ fault }) => !fault);
    if (!now) return isAbsorbed || old.isEmpty ? [] : [`removes ${name} (line ${old.line} before)`];
    if (now.skip > old.skip) return [`skips ${name} (line ${now.line})`];
    if (now.isEmpty && !old.isEmpty && !isAbsorbed) return [`empties ${name} (line ${now.line})`];
    if (now.runs < old.runs && !isAbsorbed)
      return [`runs ${name} for ${now.runs} of its ${old.runs} rows (line ${now.line})`];
  }
  const place = old.kind === 'file' ? '' : ` in ${name}`;
  return losses.map(({ assertion, remnant }) => {
    const was = quote(assertion.source);
    if (!remnant) return `removes the assertion ${was}${place} (line ${assertion.line} before)`;
    const where = `${place} (line ${remnant.line})`;
    if (remnant.fault) return faults[remnant.fault](was, quote(remnant.source)) + where;
    if (remnant.doubt > assertion.doubt) return `makes ${was} depend on a condition${where}`;
    return `weakens ${was} to ${quote(remnant.source)}${where}`;
  });
}

const faults: Record<Fault, (was: string, now: string) => string> = {
  unreachable: (was) => `makes ${was} unreachable`,
  swallowed: (was) => `swallows a failure of ${was}`,
  shadowed: (was) => `replaces the function behind ${was} with one that cannot fail`,
  trivial: (was, now) => `turns ${was} into ${now}, which cannot fail,`,
};

/** Of a file in a style that is not understood, all that shows is whether it still does anything. */
function lostWithoutCases(pairs: SuitePair[]): Finding[] {
  if (pairs.some(({ isRun, before }) => isRun && !before)) return [];
  return pairs.flatMap(({ isRun, before, after }) => {
    const [file, ...others] = before?.cases ?? [];
    if (!isRun || !file || file.isEmpty || file.assertions.length + others.length > 0) return [];
    if (!after) return [weakening(file.path, 'is deleted')];
    return after.cases.every(({ isEmpty }) => isEmpty) ? [weakening(after.path, 'is emptied')] : [];
  });
}

function newMarks(pairs: SuitePair[]): Finding[] {
  const spare = pairs.flatMap(({ before }) => before?.marks.map(({ key }) => key) ?? []);
  return pairs.flatMap(({ isRun, before, after }) =>
    (after?.marks ?? []).flatMap(({ key, reason, line }) => {
      const twin = spare.indexOf(key);
      if (twin >= 0) spare.splice(twin, 1);
      return after && twin < 0 && (before || isRun || key === 'only')
        ? [weakening(after.path, `${reason} (line ${line})`)]
        : [];
    }),
  );
}
