import { join } from "pathe";
import { fs } from "../system/fs.ts";
import { runGit, spawnDetachedGit } from "./git.ts";
import { createScratchPath, getFileSize, getIndexPath, NO_SNAPSHOT, type Store } from "./store.ts";

// Once its files are in the index, a snapshot is safe. Writing its tree can wait, so the host does not wait for it.

// Checking that each object exists would cost a system call for every file of a changed directory.
const WRITE_TREE = ["write-tree", "--missing-ok"];
const ID_LENGTH = 40;

export function getTreePath({ directory }: Store, snapshot: number): string {
  return join(directory, `snapshots/${snapshot}.tree`);
}

export function startTreeWrite(store: Store, snapshot: number): void {
  spawnDetachedGit(store, WRITE_TREE, getIndexPath(store, snapshot), getTreePath(store, snapshot));
}

/** Writes the tree if `startTreeWrite` has not finished, which needs the snapshot's index. */
export function getTreeId(store: Store, snapshot: number): string {
  const file = getTreePath(store, snapshot);
  if (getFileSize(file) < ID_LENGTH) {
    const index = forkIndex(store, snapshot);
    const id = createScratchPath(store);
    fs.writeFileSync(id, runGit(store, WRITE_TREE, { index }));
    fs.renameSync(id, file);
    fs.rmSync(index);
  }
  return fs.readFileSync(file, "latin1").slice(0, ID_LENGTH);
}

/** An index to change freely: git replaces an index rather than writing into it, so the original is unchanged. */
export function forkIndex(store: Store, snapshot: number): string {
  const index = createScratchPath(store);
  if (snapshot === NO_SNAPSHOT) return index;
  try {
    fs.linkSync(getIndexPath(store, snapshot), index);
  } catch {
    // `startTreeWrite` replaces the index, once, and linking fails at that very moment.
    fs.linkSync(getIndexPath(store, snapshot), index);
  }
  return index;
}
