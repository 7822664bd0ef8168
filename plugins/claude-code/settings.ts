// The layered settings files of Claude Code, whose layout CodeBuddy shares.

import {
  type ConfigLocation,
  dirname,
  type Feature,
  fs,
  getHomeDirectory,
  type HostEnvironment,
  join,
  readOptionalFile,
  resolveConfigDirectory,
} from "pith";

export interface SettingsFile {
  path: string;
  values: Record<string, unknown>;
}

/** A setting that stops pith, or a part of it. A key under `env` is also looked up in the environment. */
export interface DisablingSetting {
  key: [string] | [string, string];
  pattern: RegExp;
  /** Default: every feature. */
  feature?: Feature;
  consequence: string;
}

export const DISABLE_ALL_HOOKS: DisablingSetting = {
  key: ["disableAllHooks"],
  pattern: /^true$/,
  consequence: "no hook runs",
};

/** Returns the project's and the user's settings, highest precedence first. */
export function readSettingsFiles(
  config: ConfigLocation,
  project: string | undefined,
  environment?: HostEnvironment,
): SettingsFile[] {
  const root = project ?? findProjectDirectory(process.cwd(), config);
  const projectPaths = root
    ? ["settings.local.json", "settings.json"].map((name) => join(root, config.directory, name))
    : [];
  return [...projectPaths, join(resolveConfigDirectory(config, environment), "settings.json")].flatMap((path) => {
    try {
      return { path, values: Object(Bun.JSONC.parse(readOptionalFile(path) || "{}")) };
    } catch {
      // The host skips an invalid file too.
      return [];
    }
  });
}

/** Returns the effective value of `key`, and the file that sets it. */
export function findSetting(files: SettingsFile[], key: string[]): { value: unknown; path: string } | undefined {
  return files
    .map(({ path, values }) => ({ path, value: key.reduce<unknown>((parent, name) => Object(parent)[name], values) }))
    .find(({ value }) => value !== undefined);
}

export function findDisablingSettings(
  settings: DisablingSetting[],
  config: ConfigLocation,
  context: HostEnvironment & { project?: string; features: Feature[] },
): string[] {
  const files = readSettingsFiles(config, context.project, context);
  files.push({ path: "the environment", values: { env: context.env } });
  return settings.flatMap(({ key, pattern, feature, consequence }) => {
    const setting = !feature || context.features.includes(feature) ? findSetting(files, key) : undefined;
    if (!setting || !pattern.test(String(setting.value))) return [];
    return `"${key.at(-1)}" is ${setting.value} in ${setting.path}, so ${consequence}.`;
  });
}

/** Returns `value` as a positive integer, or undefined. */
export function parseLimit(value: unknown): number | undefined {
  const limit = Number.parseInt(String(value), 10);
  return limit > 0 ? limit : undefined;
}

/** Returns the nearest directory with the host's project settings, within the repository and below the home directory. */
function findProjectDirectory(directory: string, config: ConfigLocation): string | undefined {
  if (directory === getHomeDirectory()) return undefined;
  if (fs.existsSync(join(directory, config.directory))) return directory;
  const parent = dirname(directory);
  const isRoot = parent === directory || fs.existsSync(join(directory, ".git"));
  return isRoot ? undefined : findProjectDirectory(parent, config);
}
