// CodeBuddy applies the `env` of its settings after it has loaded mods, so CODEBUDDY_PLUGIN_DIRS cannot name the mod.
// The mod is instead the one plugin of a local marketplace.

import { type HooksFile, join, type OwnFile, type SetupContext } from "pith";
import { buildJsonFile, buildModFiles } from "../claude-code/mod-files.ts";

/** Returns the marketplace's files, and the members of the settings file that enable its plugin. */
export function buildMarketplace(context: SetupContext): { files: OwnFile[]; members: HooksFile["members"] } {
  const { project, scriptsDir } = context;
  // The host has one registry for all projects, and refuses two mods with one name.
  const name = project ? `pith-${Bun.hash(project).toString(36)}` : "pith";
  const modFiles = buildModFiles(context, {
    directory: join(scriptsDir, "mod"),
    // The host copies each version once.
    identify: (script) => ({ name, version: `1.0.${Bun.hash.crc32(script)}` }),
    host: "codebuddy",
    // The host refuses a compaction that a mod starts at the end of a turn.
    prunesBetweenTurns: false,
  });
  const isEnabled = modFiles.length > 0;
  const manifest = { name, owner: { name: "pith" }, plugins: [{ name, source: "./mod" }] };
  const source = { source: "directory", path: scriptsDir };
  return {
    files: isEnabled
      ? [buildJsonFile(join(scriptsDir, ".codebuddy-plugin/marketplace.json"), manifest), ...modFiles]
      : [],
    members: [
      { at: ["extraKnownMarketplaces", name], value: isEnabled ? { source } : undefined },
      { at: ["enabledPlugins", `${name}@${name}`], value: isEnabled || undefined },
    ],
  };
}
