import { buildHookGroups, type SetupFile, type SetupInput } from "pith";
import { MCP_TOOL_PATTERN } from "./mcp.ts";
import { skipAfterDelegation } from "./shell.ts";

/** Gives Bash a `PostToolUse` entry of its own, which avoids a second start of pith for each command. */
export function guardFallbackHook(file: SetupFile, input: SetupInput): SetupFile {
  const registration = input.registrations.find(({ event }) => event === "PostToolUse");
  // A preview needs every event, and Windows has no in-shell route.
  if (file.kind !== "hooks" || registration?.features.join() !== "compact" || process.platform === "win32") return file;
  const buildGroups = (tool: string, hookCommand: SetupInput["hookCommand"]): object[] =>
    buildHookGroups({ ...input, hookCommand, registrations: [{ ...registration, tools: [tool] }] }).PostToolUse ?? [];
  const groups = [
    ...buildGroups("Bash", (event, shell) => skipAfterDelegation(input.hookCommand(event, shell))),
    ...buildGroups(MCP_TOOL_PATTERN, input.hookCommand),
  ];
  return { ...file, entries: { ...file.entries, PostToolUse: groups } };
}
