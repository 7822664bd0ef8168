// Written from VS Code's documentation and source: it has never run against the real program.

import {
  buildFlatSetup,
  type ClaudeStylePayload,
  defineClaudeStyleHost,
  type Edit,
  formatHookOutput,
  getPlatformShell,
  join,
  parsePatch,
  parseReplacement,
  parseWrite,
  rewriteCommand,
  TOOL_EVENTS,
  type ToolInput,
} from "pith";

interface Payload extends ClaudeStylePayload {
  /** Some versions use these two names. */
  hookEventName?: string;
  sessionId?: string;
}

export default defineClaudeStyleHost<Payload>({
  name: "vscode-copilot",
  displayName: "VS Code Copilot Chat",
  programs: ["code", "code-insiders"],
  getMarkerDirectory: ({ home }) => join(home, ".vscode"),
  // Copilot CLI loads this directory too, so each host has its own file there. VS Code ignores COPILOT_HOME.
  config: { directory: ".copilot", projectDirectory: ".github" },
  buildSetup: (input) =>
    buildFlatSetup(input, {
      path: "hooks/pith-vscode.json",
      buildEntry: ({ tools, timeoutSeconds }) => ({
        type: "command",
        matcher: tools?.join("|"),
        command: input.hookCommand(undefined, getPlatformShell()),
        timeout: timeoutSeconds,
      }),
    }),
  notes: [
    "Start a new chat with the Legacy Local target. These hooks are untested against the real program.",
    "For the Copilot target, run: pith install copilot-cli",
  ],
  events: { SessionStart: "session-start", UserPromptSubmit: "turn-start", Stop: "turn-end", ...TOOL_EVENTS },
  tools: {
    shell: ["run_in_terminal"],
    // Not `insert_edit_into_file`, whose result a second model decides.
    edit: ["create_file", "replace_string_in_file", "multi_replace_string_in_file", "apply_patch"],
  },
  adjustFields({ event, session, input, ...fields }, { hookEventName = event, sessionId = session }) {
    if (process.env.COPILOT_CLI) return undefined;
    // A background terminal is read while it runs, so its command is not wrapped.
    const isBackground = input?.isBackground || input?.mode === "async";
    return { ...fields, event: hookEventName, session: sessionId, input: isBackground ? {} : input };
  },
  parseEdits,
  // Not "allow", which would also skip the user's rules for sensitive files.
  getPermissions: () => ({ decisions: ["ask", "deny"] }),

  delivery: rewriteCommand({
    optIn: "VS Code's auto-approve rules see the wrapper instead of the command, so they no longer allow or refuse it",
    // The host discards an input that lacks a field of the tool's schema.
    formatCommand: (command, { tool_input: input }) =>
      formatHookOutput("PreToolUse", { updatedInput: { ...input, command } }),
  }),
});

function parseEdits({ filePath, content, oldString, newString, replacements, input }: ToolInput): Edit[] | undefined {
  if (Array.isArray(replacements)) return replacements.flatMap((replacement) => parseEdits(replacement) ?? []);
  return parsePatch(input) ?? parseWrite(filePath, content) ?? parseReplacement(filePath, oldString, newString);
}
