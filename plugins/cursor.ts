// Written from Cursor's documentation and others' reports: it has never run against the real program.

import {
  buildMatcher,
  defineFlatHooksHost,
  getPlatformShell,
  PREVIEW_ONLY_EVENT,
  rewriteCommand,
  type ToolInput,
} from "pith";

interface Payload {
  hook_event_name: string;
  workspace_roots?: string[];
  tool_input?: ToolInput;
  input_tokens?: number;
  output_tokens?: number;
}

export default defineFlatHooksHost<Payload>({
  name: "cursor",
  displayName: "Cursor",
  programs: ["cursor", "cursor-agent"],
  config: { directory: ".cursor" },
  hooksFile: {
    path: "hooks.json",
    isShared: true,
    required: { version: 1 },
    buildEntry: ({ tools, timeoutSeconds }, { hookCommand }) => ({
      command: hookCommand(undefined, getPlatformShell()),
      ...(tools && { matcher: buildMatcher(tools) }),
      timeout: timeoutSeconds,
    }),
  },
  notes: ["Restart Cursor to load the hooks. They are untested against the real program."],
  events: {
    sessionStart: "session-start",
    beforeSubmitPrompt: "turn-start",
    stop: "turn-end",
    sessionEnd: "session-end",
    preToolUse: "pre-tool",
    postToolUse: "post-tool",
    postToolUseFailure: PREVIEW_ONLY_EVENT,
  },
  tools: { shell: ["Shell"], edit: ["Write"] },
  fieldNames: {
    event: "hook_event_name",
    session: "conversation_id",
    cwd: "cwd",
    prompt: "prompt",
    tool: "tool_name",
    input: "tool_input",
    callId: "tool_use_id",
  },
  adjustFields(fields, { workspace_roots: roots, input_tokens: input, output_tokens: output = 0 }) {
    // User-level hooks start in Cursor's own directory, so `process.cwd()` is wrong. Windows roots come as `/c:/…`.
    const cwd = fields.cwd || roots?.[0]?.replace(/^\/(?=[a-z]:)/i, "");
    return cwd ? { ...fields, cwd, tokens: input === undefined ? undefined : { input, output } } : undefined;
  },
  // "ask" is not enforced for an edit, and whether deny rules outrank "allow" is unknown.
  getPermissions: () => ({ decisions: ["deny"] }),
  formatDecision: ({ kind, reason }) => ({ permission: kind, user_message: reason, agent_message: reason }),
  // Always JSON: the editor and the command line have interpreted an empty reply differently.
  formatEmptyReply: ({ hook_event_name: event }) => (event === "beforeSubmitPrompt" ? { continue: true } : {}),

  delivery: rewriteCommand({
    optIn:
      'Cursor takes a rewritten command only with "allow", so its approval and its allow and deny lists may no longer apply',
    formatCommand: (command, { tool_input: input }) => ({ permission: "allow", updated_input: { ...input, command } }),
  }),
});
