// The module that a plugin imports as "pith". A drop-in receives it from the binary.

export { dirname, join } from "pathe";
export { fs } from "../system/fs.ts";
export { getHomeDirectory } from "../system/paths.ts";
export { quoteShell } from "../system/quote.ts";
export * from "./contract/index.ts";
export * from "./delivery/code-mode.ts";
export * from "./delivery/shell-scripts.ts";
export * from "./delivery/spill.ts";
export * from "./delivery/strategies.ts";
export * from "./families/claude-style.ts";
export * from "./families/config-location.ts";
export * from "./families/flat-hooks.ts";
export * from "./families/in-process.ts";
export type { HookRegistration } from "./families/registrations.ts";
export * from "./families/session-files.ts";
export type { HookFields, HostTable, McpFormat, SetupInput } from "./families/table.ts";
export * from "./families/tool-blocks.ts";
export * from "./families/tool-input.ts";
