import { memoryOf } from './memory.js';
import { readObjects } from './objects.js';
import type { Repository } from './repository.js';
import { listEntriesOf } from './trees.js';

interface Listing {
  paths: string[];
  /** The object ids of all but the links, by path. */
  ids: Map<string, string>;
  links: string[];
  /** What has been read so far. */
  files: Map<string, Buffer | undefined>;
}

// Every step of a task reads the same files of the tip, the work, and the commit that would land.
const recentListings = memoryOf<Listing>(3);
const lastListing = new WeakMap<Repository, Listing>();

/** All the files of a tree. */
export async function pathsIn(repository: Repository, tree: string): Promise<string[]> {
  return [...(await listingOf(repository, tree)).paths];
}

/** The bytes of those files that exist. A link is followed while it stays in the repository. */
export async function readFiles(repository: Repository, tree: string, paths: string[]): Promise<Map<string, Buffer>> {
  // A tree that git does not have holds no files, and reading them says so.
  const listing = paths.length > 0 ? await listingOf(repository, tree).catch(() => undefined) : undefined;
  const known = listing?.files ?? new Map<string, Buffer | undefined>();
  const mayExist = (path: string): boolean =>
    !listing || mayHold(listing, repository.toWorkspacePath(repository.toRepositoryPath(path)));
  const wanted = paths.filter((path) => !/[\r\n]/.test(path) && mayExist(path));
  const unknown = wanted.filter((path) => !known.has(path));
  const names = unknown.map((path) => `${tree}:${repository.toRepositoryPath(path)}`);
  const objects = names.length > 0 ? await readObjects(repository.git, names) : [];
  unknown.forEach((path, index) => known.set(path, objects[index]?.type === 'blob' ? objects[index].bytes : undefined));
  return new Map(wanted.flatMap((path) => [known.get(path) ?? []].flat().map((bytes) => [path, bytes] as const)));
}

function mayHold({ ids, links }: Listing, path: string): boolean {
  return ids.has(path) || links.some((link) => `${path}/`.startsWith(`${link}/`));
}

/** A new listing takes over what was read from the last, where the file is the same. */
function listingOf(repository: Repository, tree: string): Promise<Listing> {
  return recentListings(repository, [tree], async () => {
    const entries = await listEntriesOf(repository, tree, []);
    const isLink = ({ mode }: { mode: string }): boolean => mode === '120000';
    const ids = new Map(entries.filter((entry) => !isLink(entry)).map(({ path, oid }) => [path, oid]));
    const last = lastListing.get(repository);
    const listing = {
      paths: entries.map(({ path }) => path),
      ids,
      links: entries.filter(isLink).map(({ path }) => path),
      files: new Map(
        [...(last?.files ?? [])].filter(([path]) => ids.has(path) && ids.get(path) === last?.ids.get(path)),
      ),
    };
    lastListing.set(repository, listing);
    return listing;
  });
}
