import { basename, dirname, join } from "pathe";
import { UserError } from "../../system/errors.ts";
import { fs } from "../../system/fs.ts";
import { type EditRecord, saveEditRecord } from "./edit-record.ts";
import { readSnapshot, runWithPathContext, type Snapshot } from "./snapshot.ts";

export interface Change {
  before: Snapshot;
  /** The new text, or undefined to delete the file. */
  after?: string;
  /** Our entries that are added, altered or removed. */
  entries: { name: string; was?: string; is?: string }[];
  editRecord: EditRecord;
  host: string;
  /** The mode that a new file gets. */
  mode?: number;
  /** Has the program that owns the file make the change instead. */
  delegate?: { program: string; run(): void };
}

/** Makes all of the changes or none. Each file is replaced in one step, so a host never reads half of one. */
export function commitChanges(changes: Change[]): void {
  const direct = changes.filter((change) => !change.delegate);
  for (const { before, editRecord } of direct)
    if (before.text === undefined) editRecord.created = findTopmostMissingPath(before.target);
  const rollbackSteps: (() => void)[] = [];
  try {
    for (const change of direct) runWithPathContext(change.before.path, () => stageChange(change, rollbackSteps));
    for (const { before } of changes) runWithPathContext(before.path, () => checkUnchanged(before));
    for (const { before, after } of direct) {
      runWithPathContext(before.path, () => replaceFile(before, after));
      rollbackSteps.push(() => restoreFile(before));
    }
    // Last, because this step cannot be rolled back.
    for (const { before, delegate } of changes) runWithPathContext(before.path, () => delegate?.run());
  } catch (error) {
    for (const step of rollbackSteps.reverse()) step();
    throw error;
  }
  for (const { host, before, after, editRecord } of direct) {
    saveEditRecord(host, before.target, after === undefined ? {} : editRecord);
    if (after === undefined && editRecord.created) removeEmptyDirectories(dirname(before.target), editRecord.created);
  }
}

/** Throws if the file is read-only or has other hard links. */
export function checkWritable({ target, text }: Snapshot): void {
  if (text === undefined) return;
  const { mode, nlink } = fs.statSync(target);
  if (!(mode & 0o200)) throw new UserError("the file is read-only");
  if (nlink > 1) throw new UserError("the file has other hard links, which replacing it would cut");
  fs.accessSync(target, fs.constants.W_OK);
}

function stageChange({ before, after, editRecord, mode }: Change, rollbackSteps: (() => void)[]): void {
  if (after === undefined) return;
  if (before.text === undefined) {
    const directory = dirname(before.target);
    fs.mkdirSync(directory, { recursive: true });
    rollbackSteps.push(() => removeEmptyDirectories(directory, editRecord.created ?? ""));
  }
  rollbackSteps.push(() => fs.rmSync(getStagedPath(before), { force: true }));
  writeStagedFile(before, after, mode);
}

function writeStagedFile(before: Snapshot, text: string, mode?: number): void {
  const old = fs.statSync(before.target, { throwIfNoEntry: false });
  // Settings hold keys, so the copy is private until it has the mode of the original.
  const fd = fs.openSync(getStagedPath(before), "wx", old ? 0o600 : mode);
  try {
    fs.writeFileSync(fd, before.bom + text);
    const stagedStats = fs.fstatSync(fd);
    if (old && (old.uid !== stagedStats.uid || old.gid !== stagedStats.gid)) fs.fchownSync(fd, old.uid, old.gid);
    if (old) fs.fchmodSync(fd, old.mode & 0o7777);
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function checkUnchanged(before: Snapshot): void {
  if (Bun.deepEquals(readSnapshot(before.path), before)) return;
  throw new UserError("changed while pith was editing it; run the command again");
}

function replaceFile(before: Snapshot, text: string | undefined): void {
  if (text === undefined) fs.rmSync(before.target);
  else fs.renameSync(getStagedPath(before), before.target);
}

function restoreFile(before: Snapshot): void {
  if (before.text !== undefined) writeStagedFile(before, before.text, before.mode);
  replaceFile(before, before.text);
}

/** Hosts load some directories' files by extension, so the staged file has an unknown one. */
function getStagedPath({ target }: Snapshot): string {
  return join(dirname(target), `.${basename(target)}.${process.pid}.pith-tmp`);
}

function findTopmostMissingPath(path: string): string {
  return fs.existsSync(dirname(path)) ? path : findTopmostMissingPath(dirname(path));
}

function removeEmptyDirectories(directory: string, topmost: string): void {
  try {
    for (let dir = directory; `${dir}/`.startsWith(`${topmost}/`); dir = dirname(dir)) fs.rmdirSync(dir);
  } catch {
    // The directory is not empty.
  }
}
