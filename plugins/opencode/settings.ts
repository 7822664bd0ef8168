// Reads the host's own settings.

import {
  type ConfigLocation,
  dirname,
  getHomeDirectory,
  join,
  readOptionalFile,
  resolveConfigDirectory,
  type SetupInput,
} from "pith";

/** What differs between OpenCode and a fork of it. */
export interface Distribution {
  /** The program, its directories, and in upper case the prefix of its environment variables. */
  name: string;
  displayName: string;
  tested: string;
  alsoTested?: string[];
  /** The base names of its configuration files, in order of increasing precedence. */
  configNames: string[];
}

export interface OutputLimits {
  maxBytes: number;
  maxLines: number;
}

interface Config {
  tool_output?: { max_bytes?: unknown; max_lines?: unknown };
  plugins?: unknown;
}

export const DEFAULT_LIMITS: OutputLimits = { maxBytes: 50 * 1024, maxLines: 2000 };

export function getConfigLocation(name: string): ConfigLocation {
  return {
    directory: `.config/${name}`,
    projectDirectory: `.${name}`,
    environmentVariable: "XDG_CONFIG_HOME",
    variableSuffix: name,
  };
}

export function getDataDirectory(name: string, { env, home } = { env: process.env, home: getHomeDirectory() }): string {
  return join(env.XDG_DATA_HOME || join(home, ".local/share"), name);
}

/** Returns the setting `tool_output` for a session in `cwd`. */
export function readOutputLimits({ name, configNames }: Distribution, cwd = process.cwd()): OutputLimits {
  const getVariable = (suffix: string): string => process.env[`${name.toUpperCase()}_${suffix}`] ?? "";
  const ancestors = isEnabled(getVariable("DISABLE_PROJECT_CONFIG")) ? [] : listAncestors(cwd);
  const listFiles = (directories: string[]): string[] =>
    directories.filter(Boolean).flatMap((directory) => listConfigFiles(directory, configNames));
  const paths = [
    ...listFiles([resolveConfigDirectory(getConfigLocation(name))]),
    getVariable("CONFIG"),
    ...listFiles([...ancestors, ...ancestors.map((each) => join(each, `.${name}`)), getVariable("CONFIG_DIR")]),
  ];
  const limits = { ...DEFAULT_LIMITS };
  for (const config of [...paths.map(readConfig), parseConfig(() => getVariable("CONFIG_CONTENT"))]) {
    const { max_bytes: maxBytes, max_lines: maxLines } = config.tool_output ?? {};
    if (typeof maxBytes === "number" && maxBytes > 0) limits.maxBytes = maxBytes;
    if (typeof maxLines === "number" && maxLines > 0) limits.maxLines = maxLines;
  }
  return limits;
}

export function findWarnings({ name, displayName, configNames }: Distribution, input: SetupInput): string[] {
  const suffixes = ["PURE", ...(input.project ? ["DISABLE_PROJECT_CONFIG"] : [])];
  const variables = suffixes.map((suffix) => `${name.toUpperCase()}_${suffix}`);
  const id = `pith.${input.project ? "project" : "user"}`;
  const paths = [input.directory, input.project].flatMap((each) => (each ? listConfigFiles(each, configNames) : []));
  const causes = [
    ...variables.filter((variable) => isEnabled(input.env[variable])).map((variable) => `${variable} is set`),
    ...paths.filter((path) => isRemoved(id, readConfig(path))).map((path) => `"plugins" removes ${id} in ${path}`),
  ];
  return causes.map((cause) => `${cause}, so ${displayName} does not load pith's plugin.`);
}

/** In version 2, `-ID` or `-PREFIX.*` in `plugins` disables a plugin, and the last matching entry applies. */
function isRemoved(id: string, { plugins }: Config): boolean {
  const selectors = [id, "pith.*", "*"];
  const entry = [plugins].flat().findLast((each) => selectors.includes(String(each).replace(/^-/, "")));
  return String(entry).startsWith("-");
}

function isEnabled(value: string | undefined): boolean {
  return /^(1|true)$/i.test(value ?? "");
}

/** Returns the directories from the root down to `directory`. */
function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [...listAncestors(dirname(directory)), directory];
}

function listConfigFiles(directory: string, configNames: string[]): string[] {
  return configNames.flatMap((name) => [join(directory, `${name}.json`), join(directory, `${name}.jsonc`)]);
}

function readConfig(path: string): Config {
  return parseConfig(() => readOptionalFile(path));
}

/** The host reports an unreadable or invalid configuration itself. */
function parseConfig(getText: () => string): Config {
  try {
    return Bun.JSONC.parse(getText() || "{}") ?? {};
  } catch {
    return {};
  }
}
