import { fs } from "../system/fs.ts";
import { hashBlob, readVerifiedBlobs } from "./blobs.ts";
import type { Content, Edit } from "./changes.ts";
import { tryGit } from "./git.ts";
import { createScratchPath, type Store } from "./store.ts";

export interface MergeResult {
  content: Content;
  /** The bytes of `content`, if they are the output of a text merge and so not in the store. */
  mergedBytes?: Buffer;
}

/** Reverts `edits`, newest first, on `current` by three-way merges. Returns undefined on a conflict. */
export function revertEdits(
  store: Store,
  edits: Edit[],
  current: Content,
  readCurrentBytes: () => Buffer,
): MergeResult | undefined {
  let result: MergeResult = { content: current };
  for (const { before, after } of edits.toReversed()) {
    const { content } = result;
    if (Bun.deepEquals(content, before)) continue;
    if (Bun.deepEquals(content, after)) {
      result = { content: before };
      continue;
    }
    if (content.kind !== "file" || before.kind !== "file" || after.kind !== "file") return undefined;
    const mode = mergeValues(content.mode, after.mode, before.mode);
    const oid = mergeValues(content.oid, after.oid, before.oid);
    if (mode === undefined) return undefined;
    if (oid !== undefined) {
      result = {
        content: { kind: "file", oid, mode },
        mergedBytes: oid === content.oid ? result.mergedBytes : undefined,
      };
      continue;
    }
    const readBlob = (blobId: string): Buffer[] =>
      readVerifiedBlobs(store, [{ oid: blobId }])
        .map(([, bytes]) => bytes)
        .toArray();
    const isCurrent = current.kind === "file" && content.oid === current.oid;
    const ours = result.mergedBytes ?? (isCurrent ? readCurrentBytes() : readBlob(content.oid));
    const mergedBytes = mergeText(store, [ours, readBlob(after.oid), readBlob(before.oid)].flat());
    if (!mergedBytes) return undefined;
    result = { content: { kind: "file", oid: hashBlob(mergedBytes), mode }, mergedBytes };
  }
  return result;
}

/** Returns undefined if both sides changed `base` to different values. */
function mergeValues<Value>(ours: Value, base: Value, theirs: Value): Value | undefined {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : undefined;
}

/** `versions` are ours, base and theirs. git also fails for a binary file. */
function mergeText(store: Store, versions: Buffer[]): Buffer | undefined {
  const files = versions.map((bytes) => {
    const file = createScratchPath(store);
    fs.writeFileSync(file, bytes, { mode: 0o600 });
    return file;
  });
  try {
    return tryGit(store, ["merge-file", "--stdout", "--quiet", ...files]);
  } finally {
    for (const file of files) fs.rmSync(file);
  }
}
