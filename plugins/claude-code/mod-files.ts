import { join, type OwnFile, type SetupContext } from "pith";
import { TOOL_NAMES } from "./conversation.ts";
import modSource from "./mod.ts" with { type: "text" };
import type { ModInstallation } from "./mod-types.ts";

interface ModOptions extends Pick<ModInstallation, "host" | "prunesBetweenTurns"> {
  directory: string;
  /** Returns the plugin's name and version for the mod's `script`. */
  identify(script: string): { name: string; version?: string };
}

/** Returns the files of the pruning mod, or none if `prune` is not among the features. */
export function buildModFiles(context: SetupContext, { directory, identify, ...options }: ModOptions): OwnFile[] {
  if (!context.features.includes("prune")) return [];
  const scriptPath = join(directory, "hooks/register.js");
  const installation: ModInstallation = { binary: context.binary, scriptPath, toolNames: TOOL_NAMES, ...options };
  // The first line records the installed features.
  const script = `// Written by "pith install", and replaced by the next one. It belongs to pith ${context.hookArgs().join(" ")}
const MOD_INSTALLATION = ${JSON.stringify(installation)};
${new Bun.Transpiler({ loader: "ts" }).transformSync(modSource)}`;
  return [
    buildJsonFile(join(directory, ".claude-plugin/plugin.json"), {
      ...identify(script),
      description: "Prunes old tool results",
    }),
    buildJsonFile(join(directory, "hooks/hooks.json"), { modules: ["./register.js"] }),
    { kind: "own", path: scriptPath, content: script },
  ];
}

export function buildJsonFile(path: string, value: object): OwnFile {
  return { kind: "own", path, content: `${JSON.stringify(value)}\n` };
}
