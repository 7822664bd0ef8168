import type { Stats } from "node:fs";
import { fs } from "../system/fs.ts";
import { hashBlob } from "./blobs.ts";
import { type Change, type Content, type Edit, getUnstoredReason, isStored } from "./changes.ts";
import { revertEdits } from "./merge.ts";
import { PERMISSION_BITS } from "./modes.ts";
import type { Store } from "./store.ts";
import {
  createCachedLstat,
  getFileStamp,
  isPermitted,
  isStagingPath,
  listChildren,
  listParents,
  type RawPath,
  resolveRawPath,
} from "./work-tree.ts";

/** Replaces `after`, the path's current content, with `before`. */
export interface Step extends Edit {
  path: RawPath;
  /** The file's stamp when it was read. */
  stamp: string;
  /** Later changes to the path are preserved. */
  isMerge: boolean;
  mergedBytes?: Buffer;
}

export interface PathReason {
  path: RawPath;
  reason: string;
  /** For a path that is left: `--all` would undo it. */
  isPrecaution?: boolean;
  /** For a conflict: the other turns that changed the path. */
  turns?: number[];
}

export interface UndoPlan {
  steps: Step[];
  /** Already reverted. */
  done: Change[];
  /** Added by one turn of a rewind, and possibly removed by another, which may have left an empty directory. */
  transientPaths: RawPath[];
  /** The paths that undo does not modify. */
  left: PathReason[];
  /** With any of these, nothing may be changed. */
  conflicts: PathReason[];
}

/** The inputs of the checks that keep an added file which may be the only copy of its data. */
export interface Precautions {
  startTime: number;
  findLostData(): string | undefined;
}

const MAX_READ_BYTES = 2 ** 31;

/** Changes nothing. It reads each file itself, and trusts neither an index nor a timestamp for its content. */
export function planUndo(store: Store, changes: Change[], precautions: Precautions | undefined): UndoPlan {
  const { root } = store;
  const lstat = createCachedLstat(root);
  const restorable = new Set(changes.flatMap((c) => (isStored(c.before) && !getUnstoredReason(c) ? c.before.oid : [])));
  const plan: UndoPlan = { steps: [], done: [], transientPaths: [], left: [], conflicts: [] };
  let lostData: string | undefined;

  function readContent(path: RawPath): Content {
    const stats = lstat(path);
    const file = resolveRawPath(root, path);
    if (!stats || stats.isDirectory()) return { kind: "absent" };
    if (stats.isSymbolicLink()) return { kind: "symlink", oid: hashBlob(fs.readlinkSync(file, "buffer")) };
    if (!stats.isFile() || stats.size >= MAX_READ_BYTES || !isPermitted(file, fs.constants.R_OK))
      return { kind: "unstored", reason: "unreadable" };
    return { kind: "file", oid: hashBlob(fs.readFileSync(file)), mode: stats.mode & PERMISSION_BITS };
  }

  /** Returns why `step` must not remove its file, unless undo restores the same bytes at another path. */
  function getKeepReason({ before, after }: Step, stats: Stats | undefined): string | undefined {
    if (!precautions || isStored(before) || after.kind !== "file" || restorable.has(after.oid)) return undefined;
    if (stats?.nlink === 1 && Math.max(stats.birthtimeMs, stats.mtimeMs) < precautions.startTime)
      return "moved here from a path that is not stored";
    lostData ??= precautions.findLostData() ?? "";
    return lostData && `may be the only copy: ${lostData}`;
  }

  function planChange(change: Change): unknown {
    const { path, edits } = change;
    const unstored = [change, ...edits].map(getUnstoredReason).find(Boolean);
    if (unstored) return plan.left.push({ path, reason: `not stored: ${unstored}` });
    const current = readContent(path);
    if (Bun.deepEquals(current, change.before)) return plan.done.push(change);
    const result = revertEdits(store, edits, current, () => fs.readFileSync(resolveRawPath(root, path)));
    if (!result) {
      const reason = edits.length > 1 ? "was also changed from outside, between two changes" : "has changed since";
      return plan.conflicts.push({ path, reason });
    }
    const { content: before, mergedBytes } = result;
    if (Bun.deepEquals(before, current)) return plan.done.push(change);
    const stamp = isStored(current) ? getFileStamp(lstat(path)) : "";
    const step = {
      path,
      before,
      after: current,
      stamp,
      isMerge: edits.length > 1 || !Bun.deepEquals(current, change.after),
      mergedBytes,
    };
    const reason = getKeepReason(step, lstat(path));
    return reason ? plan.left.push({ path, reason, isPrecaution: true }) : plan.steps.push(step);
  }

  for (const change of changes) planChange(change);

  const removed = new Set(plan.steps.flatMap(({ path, before }) => (isStored(before) ? [] : path)));
  const findFirstKeptPath = (directory: RawPath): RawPath | undefined =>
    listChildren(root, directory)
      .map((path) => (lstat(path)?.isDirectory() ? findFirstKeptPath(path) : path))
      .find((path) => path && !removed.has(path) && !isStagingPath(path));

  for (const { path, before } of plan.steps) {
    const parents = listParents(path);
    const nearest = parents.findLast((parent) => lstat(parent)?.isDirectory()) ?? ".";
    const blocker =
      parents.find((parent) => lstat(parent)?.isDirectory() === false && !removed.has(parent)) ??
      (isStored(before) && lstat(path)?.isDirectory() ? findFirstKeptPath(path) : undefined);
    if (blocker) {
      plan.conflicts.push({ path: blocker, reason: "is in the way" });
    } else if (!isPermitted(resolveRawPath(root, nearest), fs.constants.W_OK | fs.constants.X_OK)) {
      plan.conflicts.push({ path: nearest, reason: "is a directory that you cannot write to" });
    }
  }
  plan.conflicts = [...new Map(plan.conflicts.map((conflict) => [conflict.path, conflict])).values()];
  return plan;
}
