// Also runs inside the host.

import type { RecordedToolCall } from "pith";

/** The names for `pith prune-json`. Subagents, skills, questions and other plugins' tools are absent, so never pruned. */
export const TOOL_NAMES = new Map<string, RecordedToolCall["toolName"]>([
  ["bash", "exec"],
  ["shell", "exec"],
  ["read", "read"],
  ["grep", "grep"],
  ["glob", "glob"],
  ["edit", "edit"],
  ["write", "edit"],
  ["apply_patch", "edit"],
  ["patch", "edit"],
  ["webfetch", "fetch"],
  ["websearch", "fetch"],
  ["execute", "mcp"],
]);
