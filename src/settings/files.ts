import { join } from "pathe";
import { getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getConfigDirectory } from "../system/paths.ts";
import { isRepositoryRoot, listAncestors } from "../system/repository.ts";
import { isRecord } from "../system/validation.ts";

export const SETTINGS_VERSION = 1;
const MAX_FILE_BYTES = 1024 * 1024;

export interface SettingsFile {
  path: string;
  scope: "user" | "project";
  content: Record<string, unknown>;
  /** Why the whole file was skipped. */
  problem?: string;
}

/** The nearest `.pith` directory at or above `cwd`, looking no further than the repository's root. */
export function findProjectDirectory(cwd: string): string | undefined {
  for (const directory of listAncestors(cwd)) {
    if (fs.existsSync(join(directory, ".pith"))) return join(directory, ".pith");
    if (isRepositoryRoot(directory)) break;
  }
  return undefined;
}

/** The settings files that exist, the strongest first. Without `cwd`, only the user's. */
export function readSettingsFiles(cwd?: string): SettingsFile[] {
  const project = cwd && findProjectDirectory(cwd);
  return [...(project ? readSettingsFile(project, "project") : []), ...readSettingsFile(getConfigDirectory(), "user")];
}

/** Reads JSON as people save it: with comments, trailing commas, a byte-order mark, or undefined at all. */
export function readJsonFile(path: string): unknown {
  const stats = fs.statSync(path);
  // A repository can link the name to a device or a pipe, which would never end.
  if (!stats.isFile()) throw new Error("is not a regular file");
  if (stats.size > MAX_FILE_BYTES) throw new Error(`is larger than 1 MB: ${stats.size} bytes`);
  const source = readText(path);
  return source.trim() === "" ? {} : Bun.JSONC.parse(source);
}

function readSettingsFile(directory: string, scope: SettingsFile["scope"]): SettingsFile[] {
  const path = join(directory, "settings.json");
  if (!fs.existsSync(path)) return [];
  try {
    const content = readJsonFile(path);
    if (!isRecord(content)) throw new Error("must hold a JSON object");
    if ((content.version ?? SETTINGS_VERSION) !== SETTINGS_VERSION) {
      throw new Error(`has a version that this pith does not read; it reads version ${SETTINGS_VERSION}`);
    }
    return [{ path, scope, content }];
  } catch (error) {
    return [{ path, scope, content: {}, problem: `${path}: ${getErrorMessage(error)}` }];
  }
}
