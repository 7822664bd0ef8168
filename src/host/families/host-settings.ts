// Reads the settings of a host that determine its output limit, or whether it runs pith at all.

import { readOptionalFile } from "./session-files.ts";

/** Returns the value of the dotted `key` in the last of `files` that sets it. A file is TOML or JSON with comments. */
export function findSetting(files: string[], key: string): unknown {
  return files.map((file) => readSetting(file, key)).findLast((value) => value !== undefined);
}

/** Returns a warning that ends with `consequence` for each of `files` in which `key` has `value`. */
export function findSettingWarnings(
  files: string[],
  key: string,
  value: boolean,
  consequence = "no hook runs",
): string[] {
  return [...new Set(files)]
    .filter((file) => readSetting(file, key) === value)
    .map((file) => `"${key}" is ${value} in ${file}, so ${consequence}.`);
}

function readSetting(file: string, key: string): unknown {
  try {
    const text = readOptionalFile(file);
    const settings: unknown = text && (file.endsWith(".toml") ? Bun.TOML : Bun.JSONC).parse(text);
    return key.split(".").reduce((parent, name) => (parent as Record<string, unknown>)?.[name], settings);
  } catch {
    // The host reports an invalid file itself.
    return undefined;
  }
}
