// The settings under which the host does not run pith. `configFiles` lists the user's `config.toml` first.

import { findSetting, findSettingWarnings, type HookGroup, readOptionalFile } from "pith";

const UNTRUSTED_WARNING =
  "pith's hooks await your trust: start codex and accept them in its review. " +
  "Shell compaction works without them; MCP results, preview and turns do not.";
const INCLUDE_ONLY_KEY = "shell_environment_policy.include_only";
const REQUIRED_VARIABLES = ["BASH_ENV", "ZDOTDIR", "SHLVL"];

export function findHookWarnings(entries: Record<string, HookGroup[]>, configFiles: string[]): string[] {
  const configText = readOptionalFile(configFiles[0] ?? "");
  const hashes = Object.entries(entries).flatMap(([event, groups]) => groups.map((group) => hashHook(event, group)));
  return [
    ...(hashes.every((hash) => configText.includes(hash)) ? [] : [UNTRUSTED_WARNING]),
    ...findSettingWarnings(configFiles, "features.hooks", false),
  ];
}

export function findShellWarnings(configFiles: string[]): string[] {
  const consequence = "the shell does not compact commands";
  const warnings = findSettingWarnings(configFiles, "features.shell_snapshot_v2", true, consequence);
  const patterns = findSetting(configFiles, INCLUDE_ONLY_KEY);
  if (!Array.isArray(patterns) || patterns.length === 0) return warnings;
  const globs = patterns.map((pattern) => new Bun.Glob(String(pattern).toUpperCase()));
  const missingNames = REQUIRED_VARIABLES.filter((name) => !globs.some((glob) => glob.match(name)));
  if (missingNames.length > 0)
    warnings.push(`"${INCLUDE_ONLY_KEY}" in config.toml lacks ${missingNames.join(", ")}, so ${consequence}.`);
  return warnings;
}

/** The host stores this hash of each hook that the user has reviewed. Its keys are in alphabetical order. */
function hashHook(event: string, { matcher, hooks }: HookGroup): string {
  const identity = {
    event_name: event.replace(/\B[A-Z]/g, "_$&").toLowerCase(),
    hooks: hooks.map(({ command, statusMessage, timeout, type }) => ({
      async: false,
      command,
      statusMessage,
      timeout,
      type,
    })),
    matcher,
  };
  return Bun.SHA256.hash(JSON.stringify(identity), "hex");
}
