import {
  buildHookGroups,
  type ClaudeStylePayload,
  type ConfigLocation,
  defineClaudeStyleHost,
  dirname,
  formatHookOutput,
  fs,
  type HookFields,
  join,
  LIFECYCLE_EVENTS,
  type McpResult,
  PREVIEW_ONLY_EVENT,
  replaceResult,
  resolveConfigDirectory,
  resolveSpillFile,
  type ShellResult,
  TOOL_EVENTS,
  UnrecognizedFormatError,
} from "pith";

interface Payload extends ClaudeStylePayload {
  /** Present only in a subagent's session. */
  subagentType?: string;
  /** Absent from the `Stop` that follows the end of the session. */
  promptId?: string;
  /** The result passed the host's payload limit, so `tool_response` is a fragment of its JSON. */
  toolResultTruncated?: boolean;
  tool_response?: BashResponse | { type: "MCP"; output?: { OkayOutput?: string } } | { type: "BackgroundTaskStarted" };
}

interface BashResponse {
  type: "Bash";
  /** The bytes of the output, or of its head and tail. */
  output: number[];
  /** The status line, then the output. */
  output_for_prompt: string;
  exit_code: number;
  signal?: string | null;
  truncated?: boolean;
  output_file?: string;
  total_bytes?: number;
}

interface Row {
  type: string;
  tool_calls?: { id: string; name: string; arguments: string }[];
  tool_call_id?: string;
  content?: string;
}

interface Settings {
  toolset?: { bash?: { output_byte_limit?: unknown } };
}

const SHELL = "run_terminal_command";
const CONFIG: ConfigLocation = { directory: ".grok", environmentVariable: "GROK_HOME" };
const DEFAULT_OUTPUT_BYTES = 20_000;
const MAX_REPLACEMENT_CHARS = 64_000;
const MCP_NOTICE = /\n\n\[MCP output truncated: .*? Full output written to: (.*?\.(?:txt|json))\..*\]$/s;

export default defineClaudeStyleHost<Payload, Row>({
  name: "grok",
  displayName: "Grok Build",
  tested: "1.0.41",
  programs: ["grok"],
  config: CONFIG,
  events: {
    ...LIFECYCLE_EVENTS,
    StopCancelled: "turn-end",
    StopFailure: "turn-end",
    ...TOOL_EVENTS,
    PostToolUseFailure: PREVIEW_ONLY_EVENT,
    PermissionDenied: PREVIEW_ONLY_EVENT,
  },
  buildSetup(input) {
    const directory = join(input.directory, "hooks");
    const entries = buildHookGroups(input, { windowsShell: "powershell" });
    return {
      files: [{ kind: "hooks", path: join(directory, "pith.json"), at: ["hooks"], entries }],
      siblings: [directory],
    };
  },
  notes: ({ project }) => [`Restart Grok.${project ? " Run /hooks-trust there, or it skips a project's hooks." : ""}`],
  tools: { shell: [SHELL], edit: ["search_replace", "write"] },
  editHabits: ["mixed-ends-become-crlf"],
  adjustFields: (fields, payload) => (isUserEvent(fields, payload) ? fields : undefined),
  // "allow" does not skip the host's own prompt.
  getPermissions: ({ permission_mode: mode }) => ({
    decisions: mode === "plan" ? ["deny"] : ["ask", "deny"],
    autoAccepted: mode === "auto" || mode === "bypassPermissions",
  }),

  delivery: replaceResult({
    maxChars: readOutputLimit,
    parseResult,
    formatResult(output, { tool_response: response }) {
      const { status } = splitResult((response as BashResponse).output_for_prompt);
      // The host accepts only its own result shape, and shows the model `output_for_prompt`.
      const updatedToolOutput = { ...response, output: [], output_for_prompt: `${status}\n${output}` };
      return formatHookOutput("PostToolUse", { updatedToolOutput });
    },
    buildSample: (output) => ({
      tool_response: {
        type: "Bash",
        output: [...Buffer.from(output)],
        output_for_prompt: `exit: 0\n${output}`,
        exit_code: 0,
      },
    }),
  }),

  mcp: {
    toolPattern: ".+__.+",
    parseResult: parseMcpResult,
    formatResult: (updatedToolOutput) => formatHookOutput("PostToolUse", { updatedToolOutput }),
  },

  // Not `updates.jsonl`, which has each result as it was before a hook replaced it.
  transcripts: {
    directory: "sessions",
    glob: "**/chat_history.jsonl",
    shellCalls() {
      const commands = new Map<string | undefined, string>();
      return ({ tool_calls: calls = [], tool_call_id: id, content = "" }) => {
        for (const call of calls) if (call.name === SHELL) commands.set(call.id, JSON.parse(call.arguments).command);
        const command = commands.get(id);
        if (command === undefined || !content.startsWith("exit: ")) return [];
        commands.delete(id);
        const { status, output, isCut } = splitResult(content);
        const exitCode = /^exit: \d+$/.test(status) ? Number(status.slice("exit: ".length)) : undefined;
        return [{ id, command, output, exitCode, shownChars: isCut ? content.length : undefined }];
      };
    },
  },
});

/** Rejects a subagent's lifecycle events, the prompts that the host writes, and the `Stop` at shutdown. */
function isUserEvent({ event, tool, prompt }: HookFields, { subagentType, promptId }: Payload): boolean {
  if (tool) return true;
  return !subagentType && !prompt?.startsWith("<system-reminder>") && (event !== "Stop" || promptId !== undefined);
}

function readOutputLimit(): number {
  try {
    const text = fs.readFileSync(join(resolveConfigDirectory(CONFIG), "config.toml"), "utf8");
    const limit = (Bun.TOML.parse(text) as Settings).toolset?.bash?.output_byte_limit;
    return typeof limit === "number" && limit > 0 ? Math.min(limit, MAX_REPLACEMENT_CHARS) : DEFAULT_OUTPUT_BYTES;
  } catch {
    return DEFAULT_OUTPUT_BYTES;
  }
}

function parseResult({ tool_response: response, toolResultTruncated }: Payload): ShellResult | undefined {
  if (toolResultTruncated) {
    throw new UnrecognizedFormatError("Grok truncated tool_response; lower toolset.bash.output_byte_limit");
  }
  if (response?.type === "BackgroundTaskStarted") return undefined;
  if (
    response?.type !== "Bash" ||
    !Array.isArray(response.output) ||
    !response.output_for_prompt?.startsWith("exit: ")
  ) {
    throw new UnrecognizedFormatError('tool_response is not a "Bash" result with output and output_for_prompt');
  }
  const exitCode = response.exit_code < 0 ? undefined : response.exit_code;
  if (!response.truncated) return { output: Buffer.from(response.output).toString(), exitCode };
  const { output_file: file = "", total_bytes: totalBytes = 0 } = response;
  // A file that lacks part of the output cannot be saved as the original.
  if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? -1) < totalBytes) return undefined;
  return { output: { file }, exitCode, shownChars: response.output_for_prompt.length };
}

/** Returns a result only if the host truncated it. The text before the notice then has the length of its limit. */
function parseMcpResult(payload: Payload): Omit<McpResult, "toolName"> | undefined {
  const { tool_response: response, transcript_path: transcript } = payload;
  const text = (response?.type === "MCP" && response.output?.OkayOutput) || "";
  // The host sends an embedded image to the model only if no hook replaces the result.
  if (text.includes("data:image/")) return undefined;
  const noticeIndex = text.lastIndexOf("\n\n[MCP output truncated: ");
  const path = noticeIndex > 0 && MCP_NOTICE.exec(text.slice(noticeIndex))?.[1];
  const output = resolveSpillFile(path, join(dirname(transcript ?? ""), "mcp"), /\.(txt|json)$/);
  return output && { output, limitChars: Math.min(noticeIndex, MAX_REPLACEMENT_CHARS), shownChars: text.length };
}

/** Splits what the model reads into the status line, without a truncation notice, and the output. */
function splitResult(text: string): { status: string; output: string; isCut: boolean } {
  const [firstLine = ""] = text.split("\n", 1);
  const status = firstLine.replace(/ \[truncated: .*\]/, "");
  return { status, output: text.slice(firstLine.length + 1), isCut: status !== firstLine };
}
