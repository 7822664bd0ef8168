import { join } from "pathe";
import { getHomeDirectory } from "../../system/paths.ts";
import type { HostEnvironment } from "../contract/index.ts";

/** Where a host keeps its configuration. */
export interface ConfigLocation {
  /** The user's directory, relative to the home directory. */
  directory: string;
  /** A project's directory, relative to its root. Default: `directory`. */
  projectDirectory?: string;
  /** The environment variable that moves the user's directory. */
  environmentVariable?: string;
  /** Appended to the variable's value, if that names a parent directory. */
  variableSuffix?: string;
  /** The host expands a leading `~` in the variable's value. */
  expandsTilde?: boolean;
}

/** Returns the host's user-level configuration directory. */
export function resolveConfigDirectory(
  config: ConfigLocation,
  { env, home }: HostEnvironment = { env: process.env, home: getHomeDirectory() },
): string {
  const value = config.environmentVariable && env[config.environmentVariable];
  if (!value) return join(home, config.directory);
  return join(config.expandsTilde ? value.replace(/^~(?=\/|$)/, () => home) : value, config.variableSuffix ?? "");
}
