import { join } from "pathe";
import { fs } from "../../system/fs.ts";
import { getStateDirectory } from "../../system/paths.ts";
import { ensurePrivateDirectory } from "../../system/private-directory.ts";

/**
 * The original formatting that an edited file no longer shows. It contains no settings, and is needed only for a
 * byte-exact uninstall.
 */
export interface EditRecord {
  /** There was no file. Holds the topmost directory that was missing too, or else the file's own path. */
  created?: string;
  /** The text of a JSON file that had no value in it. */
  blank?: string;
  /** What stood between the brackets of each empty object or array, by its path. */
  empties?: Record<string, string>;
  /** The required keys that were missing, and a hash of the text that lacked them. */
  added?: { keys: string[]; hash: string };
}

const VERSION = 1;

export function readEditRecord(host: string, path: string): EditRecord {
  try {
    const saved = JSON.parse(fs.readFileSync(getEditRecordPath(host, path), "utf8"));
    return saved.version === VERSION ? { ...saved.memo } : {};
  } catch {
    return {};
  }
}

/** Never throws: a state directory that cannot be written is no reason to fail an install. */
export function saveEditRecord(host: string, path: string, editRecord: EditRecord): void {
  try {
    fs.rmSync(getEditRecordPath(host, path), { force: true });
    if (Object.keys(editRecord).length === 0) return;
    ensurePrivateDirectory(join(ensurePrivateDirectory(getStateDirectory()), "edits"));
    fs.writeFileSync(getEditRecordPath(host, path), JSON.stringify({ version: VERSION, path, memo: editRecord }), {
      mode: 0o600,
    });
  } catch {}
}

function getEditRecordPath(host: string, path: string): string {
  return join(getStateDirectory(), "edits", `${host}-${Bun.hash(path).toString(36)}.json`);
}
