import { basename, dirname, join, normalize } from "pathe";
import { getErrorCode, UserError } from "../../system/errors.ts";
import { fs } from "../../system/fs.ts";

/** A file as it was read, to edit it and to notice a change before writing it. */
export interface Snapshot {
  path: string;
  /** Where the path leads, through any links. */
  target: string;
  isLink: boolean;
  /** Without the byte-order mark. Absent when there is no file. */
  text?: string;
  bom: string;
  mode?: number;
}

const MAX_MEGABYTES = 8;

export function readSnapshot(path: string): Snapshot {
  const target = resolveLinks(path);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats) return { path, target, isLink: false, bom: "" };
  if (!stats.isFile()) throw new UserError("not a regular file");
  if (stats.size > MAX_MEGABYTES * 2 ** 20) throw new UserError(`larger than ${MAX_MEGABYTES} MB`);
  const bytes = fs.readFileSync(target);
  const text = bytes.toString();
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw new UserError("not UTF-8 text; save it as UTF-8");
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  return {
    path,
    target,
    isLink: fs.lstatSync(path).isSymbolicLink(),
    text: text.slice(bom.length),
    bom,
    mode: stats.mode,
  };
}

/** Like `realpath`, for a file that may not exist yet. */
function resolveLinks(path: string): string {
  try {
    return normalize(fs.realpathSync(path));
  } catch (error) {
    if (getErrorCode(error) !== "ENOENT" || dirname(path) === path) throw error;
    if (!fs.lstatSync(path, { throwIfNoEntry: false })) return join(resolveLinks(dirname(path)), basename(path));
    throw new UserError(`${basename(path)} is a broken link to ${fs.readlinkSync(path)}`);
  }
}

/** Runs a step on one file, and names that file in a refusal or a system error. */
export function runWithPathContext<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof UserError || getErrorCode(error))) throw error;
    throw new UserError(`${path}: ${(error as Error).message}`);
  }
}
