import type { Assertion, Case } from '../syntax/index.js';

/** Finds what became of each old case. `pathOf` gives the new path of an old file. */
export function pairCases(old: Case[], now: Case[], pathOf: (path: string) => string): Map<Case, Case> {
  const isInPlace = (a: Case, b: Case) => pathOf(a.path) === b.path;
  const isNamesake = (a: Case, b: Case) => a.title === b.title;
  const tiers: ((a: Case, b: Case) => boolean)[] = [
    (a, b) => isNamesake(a, b) && isInPlace(a, b) && a.group === b.group && a.skip === b.skip,
    (a, b) => isNamesake(a, b) && isInPlace(a, b) && a.group === b.group,
    (a, b) => a.kind === 'test' && isNamesake(a, b) && likeness(a, b) > 0.5,
    (a, b) => a.kind === 'test' && likeness(a, b) > 0.8,
    (a, b) => a.kind !== 'file' && isNamesake(a, b),
    (a, b) => a.kind === 'test' && likeness(a, b) >= 0.5,
    // A test that was renamed and extended still has most of what it had.
    (a, b) => a.kind === 'test' && isInPlace(a, b) && sharedWords(a, b) >= 0.6 * a.words.size,
  ];
  const counterparts = new Map<Case, Case>();
  const free = new Set(now);
  for (const fits of tiers) {
    // The best fits go first, so that a removed case cannot take the place of one that was renamed.
    const candidates = old
      .filter((a) => !counterparts.has(a))
      .flatMap((a) =>
        [...free].filter((b) => a.kind === b.kind && fits(a, b)).map((b) => ({ a, b, score: likeness(a, b) })),
      )
      .sort((x, y) => y.score - x.score);
    for (const { a, b } of candidates) if (!counterparts.has(a) && free.delete(b)) counterparts.set(a, b);
  }
  return counterparts;
}

const likeness = (a: Case, b: Case): number => (2 * sharedWords(a, b)) / (a.words.size + b.words.size || 1);

function sharedWords(a: Case, b: Case): number {
  let shared = 0;
  for (const word of a.words) if (b.words.has(word)) shared++;
  return shared;
}

export interface Loss {
  owner: Case;
  assertion: Assertion;
  /** What stands in its place without doing its work. */
  remnant?: Assertion;
}

type Fit = (old: Assertion, now: Assertion) => boolean;

const isSameSubject: Fit = (a, b) => a.subject === b.subject || a.written === b.written;
const isSameClaim: Fit = (a, b) => a.subject === b.subject && a.expected === b.expected;
const isAsStrong: Fit = (a, b) => b.strength >= a.strength;

/** The old assertions that nothing answers for any more, in their own case or in another. */
export function findLosses(old: Case[], now: Case[], counterparts: Map<Case, Case>): Loss[] {
  const ownerOf = new Map(now.flatMap((owner) => owner.assertions.map((assertion) => [assertion, owner] as const)));
  const free = new Set(ownerOf.keys());
  let losses: Loss[] = old.flatMap((owner) => demandsOf(owner).map((assertion) => ({ owner, assertion })));

  const own = ({ owner }: Loss) => counterparts.get(owner)?.assertions ?? [];
  const any = () => [...free].filter((assertion) => ownerOf.get(assertion)?.kind !== 'helper');
  const settle = (among: (loss: Loss) => Assertion[], fits: Fit, { shared = false } = {}): void => {
    losses = losses.filter((loss) => {
      const { owner, assertion } = loss;
      const found = among(loss).find(
        (other) =>
          (shared ? rewritten : free).has(other) &&
          fits(assertion, other) &&
          !other.fault &&
          other.doubt <= assertion.doubt &&
          (ownerOf.get(other)?.skip ?? 0) <= owner.skip,
      );
      if (found) free.delete(found);
      return !found;
    });
  };

  let rewritten = new Set<Assertion>();
  settle(own, (a, b) => isSameClaim(a, b) && a.written === b.written && isAsStrong(a, b));
  settle(own, (a, b) => isSameSubject(a, b) && a.expected === b.expected && isAsStrong(a, b));
  rewritten = new Set(free);
  settle(any, (a, b) => isSameClaim(a, b) && isAsStrong(a, b));
  settle(own, (a, b) => isSameSubject(a, b) && isAsStrong(a, b));
  settle(own, subsumes, { shared: true });
  losses = losses.filter((loss) => !own(loss).some((other) => implies(other, loss.assertion)));
  // A table whose rows cannot be read may hold any case that calls the same things.
  const openEnded = [...rewritten].filter(({ isOpenEnded }) => isOpenEnded);
  settle(
    () => openEnded,
    (a, b) => a.calls === b.calls && isAsStrong(a, b),
    { shared: true },
  );

  for (const loss of losses) {
    loss.remnant = own(loss).find((other) => free.has(other) && isSameSubject(loss.assertion, other));
    if (loss.remnant) free.delete(loss.remnant);
  }
  // A rewritten assertion passes if it is of some substance. Whether it means the same is for the rerun to say.
  const unexplained = (loss: Loss) => (loss.remnant ? [] : own(loss));
  settle(unexplained, (a, b) => b.strength >= Math.min(a.strength, 2));
  // Several looks at parts of a result may give way to one comparison of the whole.
  settle(unexplained, (a, b) => a.strength < 3 && b.strength === 3 && b.isStructural === true, { shared: true });
  settle(
    (loss) => (loss.remnant ? [] : any()),
    (a, b) => a.written === b.written && a.expected === b.expected && isAsStrong(a, b),
  );
  for (const loss of losses)
    loss.remnant ??= own(loss).find((other) => free.has(other) && (other.fault ?? other.strength < 2));
  return losses;
}

/** In a test that has real assertions, `if (…) throw` narrows a type or drives a mock. */
function demandsOf({ kind, assertions }: Case): Assertion[] {
  const working = assertions.filter(({ fault }) => !fault);
  const explicit = working.filter(({ isHandWritten }) => !isHandWritten);
  return kind !== 'file' && explicit.length > 0 ? explicit : working;
}

/** Whether one assertion does the work of several: `toEqual` on the whole for its parts, or `toThrow` for a `catch`. */
function subsumes(old: Assertion, now: Assertion): boolean {
  if (now.isOpaque || (old.isInCatch && now.expectsError)) return true;
  const isPart = [old.subject, old.written].some((part) =>
    [now.subject, now.written].some((whole) => part.startsWith(`${whole}.`) || part.startsWith(`${whole}[`)),
  );
  if (isPart) return now.strength >= 2 && now.isStructural === true;
  return isSameSubject(old, now) && now.strength > old.strength;
}

/** That a value exists goes without saying where a part of it must be something in particular. */
function implies(now: Assertion, old: Assertion): boolean {
  const isPart = [old.subject, old.written].some((whole) =>
    [now.subject, now.written].some((part) => part.startsWith(`${whole}.`) || part.startsWith(`${whole}[`)),
  );
  const isSure = !now.fault && now.doubt <= old.doubt && now.strength >= 2 && !/^!|undefined/i.test(now.expected);
  return isPart && isSure && /^(toBeDefined|toBeTruthy|!toBeNull|!toBeUndefined)$/.test(old.expected);
}
