// Also runs inside pi.

import type { RecordedToolCall } from "pith";

const TOOL_NAMES = new Map<string, RecordedToolCall["toolName"]>([
  ["bash", "exec"],
  ["powershell", "exec"],
  ["read", "read"],
  ["grep", "grep"],
  ["find", "glob"],
  ["ls", "glob"],
  ["edit", "edit"],
  ["write", "edit"],
]);

/** Returns the name for `pith prune-json`, or undefined for a tool whose results are never pruned. */
export function getToolName(name: string): RecordedToolCall["toolName"] {
  return name.startsWith("mcp__") ? "mcp" : TOOL_NAMES.get(name);
}
