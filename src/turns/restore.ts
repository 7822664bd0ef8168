import { fs } from "../system/fs.ts";
import { writeAll } from "../system/io.ts";
import { readVerifiedBlobs } from "./blobs.ts";
import { isStored, listTree, type Stored } from "./changes.ts";
import { getDefaultMode } from "./modes.ts";
import { readSnapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";
import { getTreeId } from "./tree.ts";
import type { Step, UndoPlan } from "./undo-plan.ts";
import {
  createCachedLstat,
  formatRawPath,
  getFileStamp,
  getStagingPath,
  isStagingPath,
  listChildren,
  listParents,
  type RawPath,
  resolveRawPath,
} from "./work-tree.ts";

/** Throws unless the store holds, intact, both what undo will write and what it will replace. */
export function verifyStored(store: Store, { steps }: UndoPlan): void {
  const contents = steps.flatMap(({ before, after, mergedBytes }) => (mergedBytes ? [after] : [before, after]));
  for (const _ of readVerifiedBlobs(store, contents.filter(isStored)));
}

/** Replaces each path atomically. `from` is the snapshot before the turn, and `now` is the current one. */
export function restoreFiles(store: Store, { steps, done, transientPaths }: UndoPlan, from: number, now: number): void {
  const { root } = store;
  const [origin, latest] = [readSnapshot(store, from), readSnapshot(store, now)];
  const lstatNow = (path: RawPath) => createCachedLstat(root)(path);

  function checkUnchanged({ path, stamp }: Step): void {
    if (getFileStamp(lstatNow(path)) !== stamp) throw new Error(`${formatRawPath(path)} changed meanwhile`);
  }

  /** Fails on anything but directories. */
  function removeDirectoryTree(directory: RawPath): void {
    for (const path of listChildren(root, directory)) if (lstatNow(path)?.isDirectory()) removeDirectoryTree(path);
    fs.rmdirSync(resolveRawPath(root, directory));
  }

  for (const leftover of latest.ignored.filter(isStagingPath).filter(lstatNow))
    fs.unlinkSync(resolveRawPath(root, leftover));
  for (const step of steps.filter(({ before }) => !isStored(before))) {
    checkUnchanged(step);
    fs.unlinkSync(resolveRawPath(root, step.path));
  }

  const older = new Set([...listTree(store, getTreeId(store, from), "-d").keys(), ...origin.folders]);
  const removedPaths = [...steps, ...done].flatMap(({ path, before }) => (isStored(before) ? [] : path));
  const emptied = new Set([...removedPaths, ...transientPaths].flatMap(listParents));
  for (const directory of [...emptied].sort().reverse()) {
    const isEmpty = lstatNow(directory)?.isDirectory() && listChildren(root, directory).length === 0;
    if (isEmpty && !older.has(directory)) fs.rmdirSync(resolveRawPath(root, directory));
  }

  const unusual = new Map(origin.modes.unusual);
  const created: [directory: Buffer, mode: number][] = [];
  const writes = steps.flatMap((step) => (isStored(step.before) ? { ...step.before, step } : []));
  const storedWrites = writes.filter(({ step }) => !step.mergedBytes);
  for (const [write, bytes] of readVerifiedBlobs(store, storedWrites)) restoreFile(write, bytes);
  for (const write of writes) if (write.step.mergedBytes) restoreFile(write, write.step.mergedBytes);
  for (const [directory, mode] of created.reverse()) fs.chmodSync(directory, mode);

  function restoreFile({ step, ...content }: Stored & { step: Step }, bytes: Buffer): void {
    for (const directory of listParents(step.path).filter((parent) => !lstatNow(parent)?.isDirectory())) {
      const mode = unusual.get(`${directory}/`) ?? getDefaultMode(origin.modes.usual, true);
      fs.mkdirSync(resolveRawPath(root, directory), 0o700);
      fs.chmodSync(resolveRawPath(root, directory), mode | 0o700);
      created.push([resolveRawPath(root, directory), mode]);
    }
    const staging = resolveRawPath(root, getStagingPath(step.path));
    try {
      if (content.kind === "symlink") fs.symlinkSync(bytes, staging);
      else writeFile(staging, content.mode, bytes, lstatNow(step.path));
      if (lstatNow(step.path)?.isDirectory()) removeDirectoryTree(step.path);
      checkUnchanged(step);
      fs.renameSync(staging, resolveRawPath(root, step.path));
    } catch (error) {
      fs.rmSync(staging, { force: true });
      throw error;
    }
  }
}

function writeFile(file: Buffer, mode: number, bytes: Buffer, owner: { uid: number; gid: number } | undefined): void {
  const fd = fs.openSync(file, "wx", 0o600);
  try {
    writeAll(fd, bytes);
    try {
      if (owner) fs.fchownSync(fd, owner.uid, owner.gid);
    } catch {
      // Only root may change the owner.
    }
    fs.fchmodSync(fd, mode);
  } finally {
    fs.closeSync(fd);
  }
}
