import { join } from "pathe";
import { writeSetting } from "../host/edit/settings-file.ts";
import { loadSections } from "../settings/check.ts";
import { findProjectDirectory } from "../settings/files.ts";
import { loadSettings, parseSettingText } from "../settings/load.ts";
import type { Setting } from "../settings/section.ts";
import { UserError } from "../system/errors.ts";
import { printWarning } from "../system/io.ts";
import { getConfigDirectory, getHomeDirectory } from "../system/paths.ts";
import { findProjectRoot } from "../system/repository.ts";
import { formatSuggestion } from "../system/suggest.ts";
import { formatTable, sanitizeText } from "../system/terminal.ts";
import { printJson, printLine } from "./_output.ts";

interface EffectiveSetting {
  key: string;
  value: unknown;
  /** A file, an environment variable, or "default". */
  source: string;
  setting: Setting<unknown>;
  isProjectKey: boolean;
}

export async function printSettings(format: string): Promise<void> {
  const settings = (await listSettings(printWarning)).map(({ key, value, source }) => ({ key, value, source }));
  if (format === "json") return printJson({ settings });
  const rows = settings.map(({ key, value, source }) => [key, JSON.stringify(value), source]);
  printLine(sanitizeText(formatTable([["SETTING", "VALUE", "SOURCE"], ...rows])));
}

export async function printSetting(key: string): Promise<void> {
  printLine(String((await findSetting(key)).value));
}

/** Sets `key` to `text`, or removes it if `text` is undefined. */
export async function changeSetting(key: string, text: string | undefined, inProject = false): Promise<void> {
  const { setting, isProjectKey } = await findSetting(key);
  if (inProject && !isProjectKey) throw new UserError(`${key} cannot be set for a project`);
  const value = text === undefined ? undefined : parseSettingText(text, setting);
  if (text !== undefined && !setting.isValid(value))
    throw new UserError(`${key} must be ${setting.expected}, not "${text}"`);
  const path = join(inProject ? getProjectDirectory(process.cwd()) : getConfigDirectory(), "settings.json");
  writeSetting(path, key.split(".") as [string, string], value);
  const effective = await findSetting(key);
  printLine(text === undefined ? `Removed ${key} from ${path}` : `Set ${key} to ${JSON.stringify(value)} in ${path}`);
  if (text !== undefined && effective.source !== path)
    printWarning(`${effective.source} overrides it with ${JSON.stringify(effective.value)}`);
}

function getProjectDirectory(cwd: string): string {
  return findProjectDirectory(cwd) ?? join(findProjectRoot(cwd, getHomeDirectory()) ?? cwd, ".pith");
}

async function findSetting(key: string): Promise<EffectiveSetting> {
  const settings = await listSettings(() => {});
  const found = settings.find((each) => each.key === key);
  if (found) return found;
  throw new UserError(
    `unknown setting "${key}".${formatSuggestion(
      key,
      settings.map((each) => each.key),
    )} See pith config.`,
  );
}

async function listSettings(onProblem: (problem: string) => void): Promise<EffectiveSetting[]> {
  const loaded = (await loadSections()).map((section) => ({ section, ...loadSettings(section, process.cwd()) }));
  for (const problem of new Set(loaded.flatMap(({ problems }) => problems))) onProblem(problem);
  return loaded.flatMap(({ section, values, getSource }) =>
    Object.entries(section.settings).map(([name, setting]) => ({
      key: `${section.name}.${name}`,
      value: values[name],
      source: getSource(name),
      setting,
      isProjectKey: section.projectKeys?.includes(name) === true,
    })),
  );
}
