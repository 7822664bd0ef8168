import { isAbsolute, join } from "pathe";

const isWindows = process.platform === "win32";

/** Returns the user's home directory. */
export function getHomeDirectory(): string {
  return (isWindows ? process.env.USERPROFILE : process.env.HOME) || process.getBuiltinModule("node:os").homedir();
}

/** Settings, rules and plugins. */
export function getConfigDirectory(): string {
  return join(
    getDirectoryVariable("XDG_CONFIG_HOME") ??
      getDirectoryVariable(isWindows && "APPDATA") ??
      join(getHomeDirectory(), ".config"),
    "pith",
  );
}

/** Statistics, turns and the fault log. */
export function getStateDirectory(): string {
  const base =
    getDirectoryVariable("XDG_STATE_HOME") ??
    getDirectoryVariable(isWindows && "LOCALAPPDATA") ??
    join(getHomeDirectory(), ".local/state");
  return join(base, "pith");
}

/** This user's directory under the temp directory, which is the only one that hosts' sandboxes can write to. */
export function getTempDirectory(): string {
  const base = getDirectoryVariable(isWindows ? "TEMP" : "TMPDIR") ?? "/tmp";
  return join(base, isWindows ? "pith" : `pith-${process.getuid?.()}`);
}

/** A relative path would resolve inside the repository that pith starts in, so it counts as unset. */
function getDirectoryVariable(variable: string | false): string | undefined {
  const value = variable && process.env[variable];
  return value && isAbsolute(value) ? value : undefined;
}
