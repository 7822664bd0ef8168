import { runGit, runGitForBytes } from "./git.ts";
import { createDamagedError, type Store } from "./store.ts";

const BATCH_BYTES = 32 * 1024 * 1024;
const DAMAGED_BLOB = "a file's copy is missing or damaged";

export function hashBlob(bytes: Uint8Array): string {
  return new Bun.CryptoHasher("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Reads in batches, so that memory stays bounded without a process for each file. */
export function* readVerifiedBlobs<Item extends { oid: string }>(
  store: Store,
  items: Item[],
): Generator<[Item, Buffer]> {
  const formatInput = (batch: Item[]): string => batch.map(({ oid }) => `${oid}\n`).join("");
  const listed = runGit(store, ["cat-file", "--batch-check=%(objectsize)"], { input: formatInput(items) });
  const sizes = listed.split("\n").map(Number);
  if (sizes.some(Number.isNaN)) throw createDamagedError(store, DAMAGED_BLOB);
  for (let next = 0; next < items.length;) {
    let end = next;
    for (let bytes = 0; end < items.length && bytes < BATCH_BYTES; end++) bytes += sizes[end] as number;
    const output = runGitForBytes(store, ["cat-file", "--batch"], { input: formatInput(items.slice(next, end)) });
    for (let offset = 0; next < end; next++) {
      const start = output.indexOf("\n", offset) + 1;
      offset = start + (sizes[next] as number) + 1;
      const [item, bytes] = [items[next] as Item, output.subarray(start, offset - 1)];
      if (hashBlob(bytes) !== item.oid) throw createDamagedError(store, DAMAGED_BLOB);
      yield [item, bytes];
    }
  }
}
