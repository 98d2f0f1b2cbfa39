import { decodeLossy } from '#config';
import { listEntriesOf, memoryOf, readObjects, type Repository } from '#git';
import type { Snapshot } from '#guards';

const largestCompared = 2 * 1024 * 1024;

interface Listing {
  /** The object ids, by path. */
  ids: Map<string, string>;
  links: string[];
}

// The tip, the work, and the commit that would land.
const recentListings = memoryOf<Listing>(3);
// Several checks read the same files of those three, and most files are the same in all.
const recentTexts = memoryOf<string | undefined>(1000);

export function snapshot(repository: Repository, commit: string): Snapshot {
  let listing: Promise<Listing> | undefined;
  let paths: Promise<string[]> | undefined;
  const list = (): Promise<Listing> =>
    (listing ??= recentListings(repository, [commit], () => listingOf(repository, commit)));
  const readText = textReader(repository);
  return {
    paths: () => (paths ??= list().then(({ ids }) => [...ids.keys()])),
    async read(asked) {
      const inRepository = repository.toRepositoryPath(asked);
      if (inRepository.startsWith('../')) return undefined;
      const path = repository.toWorkspacePath(inRepository);
      const { ids, links } = await list();
      if (links.some((link) => `${path}/`.startsWith(`${link}/`))) return readText(`${commit}:${inRepository}`);
      const id = ids.get(path);
      return id && recentTexts(repository, [id], () => readText(id));
    },
  };
}

async function listingOf(repository: Repository, commit: string): Promise<Listing> {
  const entries = await listEntriesOf(repository, commit, []);
  return {
    ids: new Map(entries.map(({ path, oid }) => [path, oid])),
    links: entries.flatMap(({ mode, path }) => (mode === '120000' ? path : [])),
  };
}

/** Reads that are asked for together share one git process. */
function textReader({ git }: Repository): (name: string) => Promise<string | undefined> {
  let batch: { names: string[]; objects: ReturnType<typeof readObjects> } | undefined;
  return async (name) => {
    if (!batch) {
      const names: string[] = [];
      const objects = new Promise(setImmediate).then(() => {
        batch = undefined;
        return readObjects(git, names);
      });
      batch = { names, objects };
    }
    const index = batch.names.push(name) - 1;
    const object = (await batch.objects)[index];
    const isReadable = object?.type === 'blob' && object.bytes.length <= largestCompared;
    const text = isReadable ? decodeLossy(object.bytes) : undefined;
    return text?.includes('\0') ? undefined : text;
  };
}
