// Hosts whose snake_case payloads name their own event, and whose hooks are `{ matcher, hooks }` groups.

import { join } from "pathe";
import type { Decision, Host, Setup } from "../contract/index.ts";
import { findSettingWarnings } from "./host-settings.ts";
import { buildMatcher, type EventTable, getPlatformShell, PREVIEW_ONLY_EVENT } from "./registrations.ts";
import { defineTableHost, type HostTable, type SetupInput } from "./table.ts";
import type { ToolInput } from "./tool-input.ts";

export * from "./host-settings.ts";

export interface ClaudeStylePayload {
  hook_event_name: string;
  session_id: string;
  cwd?: string;
  transcript_path?: string | null;
  permission_mode?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: ToolInput;
  tool_use_id?: string;
}

/** The JSON file that holds the hooks, in the host's configuration directory. */
export interface SettingsFormat {
  /** A project's hooks go in `settings.local.json`. They name this machine's binary, so they must not be committed. */
  hasLocalFile?: boolean;
  allowsComments?: boolean;
  /** The dotted key, and the value of it, that turn all hooks off. */
  disabledBy?: [key: string, value: boolean];
  timeoutUnit?: "milliseconds";
  /** The host displays a hook entry's `statusMessage` while the hook runs. */
  hasStatusMessage?: boolean;
  /** The shell of a hook on Windows. With `named-powershell`, the entry must name that shell. Default: bash. */
  windowsShell?: "powershell" | "named-powershell" | "cmd";
}

/** One element of an event's array in a hooks file. */
export interface HookGroup {
  matcher?: string;
  hooks: { type: string; command: string; timeout: number; shell?: string; statusMessage?: string }[];
}

type Defaulted = "events" | "fieldNames" | "formatDecision" | "buildSetup";

export interface ClaudeStyleTable<Payload, Row>
  extends Omit<HostTable<Payload, Row>, Defaulted>,
    Partial<Pick<HostTable<Payload, Row>, Defaulted>> {
  /** Used by the default `buildSetup`. */
  settings?: SettingsFormat;
}

/** The session and turn events, by their usual names. */
export const LIFECYCLE_EVENTS = {
  SessionStart: "session-start",
  UserPromptSubmit: "turn-start",
  Stop: "turn-end",
  SessionEnd: "session-end",
} satisfies EventTable;

/** The events before and after a tool call, by their usual names. */
export const TOOL_EVENTS = { PreToolUse: "pre-tool", PostToolUse: "post-tool" } satisfies EventTable;

const FIELD_NAMES = {
  event: "hook_event_name",
  session: "session_id",
  cwd: "cwd",
  transcript: "transcript_path",
  prompt: "prompt",
  tool: "tool_name",
  input: "tool_input",
  callId: "tool_use_id",
};

/** Defines a host whose payloads and hook entries have the format of Claude Code's. */
export function defineClaudeStyleHost<Payload extends ClaudeStylePayload, Row = unknown>(
  table: ClaudeStyleTable<Payload, Row>,
): Host<Payload> {
  return defineTableHost<Payload, Row>({
    events: { ...LIFECYCLE_EVENTS, ...TOOL_EVENTS, PostToolUseFailure: PREVIEW_ONLY_EVENT },
    formatDecision: formatPermissionDecision,
    buildSetup: (input) => buildSettingsSetup(input, table.settings ?? {}),
    ...table,
    fieldNames: { ...FIELD_NAMES, ...table.fieldNames },
  });
}

/** Returns a reply with `fields` in its `hookSpecificOutput`. */
export function formatHookOutput(hookEventName: string, fields: object): object {
  return { hookSpecificOutput: { hookEventName, ...fields } };
}

/** Returns the `PreToolUse` reply for a decision. */
export function formatPermissionDecision({ kind, reason }: Decision): object {
  return formatHookOutput("PreToolUse", { permissionDecision: kind, permissionDecisionReason: reason });
}

/** Returns the `entries` of a hooks file. */
export function buildHookGroups(
  { registrations, hookCommand }: SetupInput,
  { timeoutUnit, windowsShell, hasStatusMessage }: SettingsFormat = {},
): Record<string, HookGroup[]> {
  const isPosix = !windowsShell || getPlatformShell() === "posix";
  const shell = isPosix ? "posix" : windowsShell === "cmd" ? "cmd" : "powershell";
  const shellField = windowsShell === "named-powershell" && !isPosix ? { shell } : {};
  return Object.fromEntries(
    registrations.map(({ event, tools, timeoutSeconds, features }) => {
      const timeout = timeoutSeconds * (timeoutUnit ? 1000 : 1);
      const canWaitForReview = hasStatusMessage && event === "PreToolUse" && features.includes("preview");
      const statusField = canWaitForReview ? { statusMessage: "Waiting for Neovim" } : {};
      const hooks = [
        { type: "command", command: hookCommand(undefined, shell), timeout, ...shellField, ...statusField },
      ];
      return [event, [tools ? { matcher: buildMatcher(tools), hooks } : { hooks }]];
    }),
  );
}

/** Returns the set-up of a host whose hooks are in `settings.json`. */
export function buildSettingsSetup(input: SetupInput, format: SettingsFormat): Setup {
  const names = ["settings.json", ...(format.hasLocalFile ? ["settings.local.json"] : [])];
  const [path = "", ...siblings] = (input.project ? names.reverse() : names).map((name) => join(input.directory, name));
  const entries = buildHookGroups(input, format);
  return {
    files: [{ kind: "hooks", path, at: ["hooks"], entries, comments: format.allowsComments }],
    siblings,
    warnings: format.disabledBy ? findSettingWarnings([path, ...siblings], ...format.disabledBy) : [],
  };
}
