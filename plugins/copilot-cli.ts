import {
  type ConfigLocation,
  defineFlatHooksHost,
  findSettingWarnings,
  getSystemTempDirectory,
  join,
  type McpFormat,
  PREVIEW_ONLY_EVENT,
  parsePatch,
  parseReplacement,
  parseWrite,
  type RecordedCall,
  readOptionalFile,
  replaceResult,
  resolveConfigDirectory,
  resolveSpillFile,
  type ShellResult,
  UnrecognizedFormatError,
} from "pith";

interface Payload {
  /** VS Code runs these hooks too. Only its payloads have a date string here. */
  timestamp: number | string;
  toolResult?: { resultType: string; textResultForLlm: string; binaryResultsForLlm?: unknown[] };
}

interface Row {
  id: string;
  type: string;
  data: {
    content?: string;
    toolCallId: string;
    toolName: string;
    arguments: { command?: string; shellId?: string };
    result?: { content: string };
    usage: { inputTokens: number; outputTokens: number };
  };
}

const SHELLS = ["bash", "powershell"];
/** These tools fetch the output of a command that outlasted its first call. */
const READERS = ["read_bash", "read_powershell"];
/** `<server>-<tool>`. No built-in tool has a hyphen in its name. */
const MCP_TOOLS = ".+-.+";
const CONFIG: ConfigLocation = {
  directory: ".copilot",
  projectDirectory: ".github",
  environmentVariable: "COPILOT_HOME",
};

export default defineFlatHooksHost<Payload, Row>({
  name: "copilot-cli",
  displayName: "GitHub Copilot CLI",
  tested: "1.0.102",
  programs: ["copilot"],
  // Not the configuration directory, which an install for VS Code creates too.
  getMarkerDirectory: (environment) => join(resolveConfigDirectory(CONFIG, environment), "session-state"),
  config: CONFIG,
  hooksFile: {
    path: "hooks/pith.json",
    required: { version: 1 },
    findWarnings: (input) =>
      findSettingWarnings([join(resolveConfigDirectory(CONFIG, input), "settings.json")], "disableAllHooks", true),
    buildEntry: ({ event, tools, timeoutSeconds }, { hookCommand }) => ({
      type: "command",
      matcher: tools?.join("|"),
      bash: hookCommand(event),
      powershell: hookCommand(event, "powershell"),
      timeoutSec: timeoutSeconds,
    }),
  },
  notes: ({ project }) => [
    `Restart Copilot CLI.${project ? " It runs a project's hooks only in a trusted directory." : ""}`,
  ],
  events: {
    sessionStart: "session-start",
    userPromptSubmitted: "turn-start",
    agentStop: "turn-end",
    sessionEnd: "session-end",
    preToolUse: "pre-tool",
    postToolUse: { type: "post-tool", requires: { compact: [...SHELLS, ...READERS, MCP_TOOLS] } },
    postToolUseFailure: PREVIEW_ONLY_EVENT,
  },
  tools: { shell: SHELLS, edit: ["edit", "create", "apply_patch"] },
  editHabits: ["deletion-takes-emptied-line"],
  fieldNames: { session: "sessionId", cwd: "cwd", prompt: "prompt", tool: "toolName", input: "toolArgs" },
  adjustFields({ tool = "", input, ...fields }, { timestamp }) {
    if (typeof timestamp !== "number") return undefined;
    const transcript = join(resolveConfigDirectory(CONFIG), "session-state", fields.session ?? "", "events.jsonl");
    if (READERS.includes(tool))
      return { ...fields, transcript, tool: "bash", input: { command: findCommand(input?.shellId, transcript) } };
    // A patch comes as a bare string.
    return { ...fields, transcript, tool, input: typeof input === "string" ? { patch: input } : input };
  },
  parseEdits: ({ patch, path, file_text, old_str, new_str }) =>
    parsePatch(patch) ?? parseWrite(path, file_text) ?? parseReplacement(path, old_str, new_str ?? ""),
  // Not "allow", which overrides the user's deny rules.
  getPermissions: () => ({ decisions: ["ask", "deny"] }),
  formatDecision: ({ kind, reason }) => ({ permissionDecision: kind, permissionDecisionReason: reason }),

  delivery: replaceResult({
    maxChars: getThreshold,
    previewChars: 900,
    parseResult,
    formatResult(output, { toolResult }) {
      // The trailer is the model's only source for the exit code.
      const textResultForLlm = `${output}\n${splitResult(toolResult?.textResultForLlm).trailer}`;
      return { modifiedResult: { resultType: toolResult?.resultType, textResultForLlm } };
    },
    buildSample: (output) => ({
      timestamp: Date.now(),
      toolResult: { resultType: "success", textResultForLlm: `${output}\n<shellId: 0 completed with exit code 0>` },
    }),
  }),
  mcp: {
    toolPattern: MCP_TOOLS,
    parseResult: parseMcpResult,
    formatResult: (textResultForLlm) => ({ modifiedResult: { resultType: "success", textResultForLlm } }),
  },

  transcripts: {
    directory: "session-state",
    glob: "*/events.jsonl",
    shellCalls: () => createRowParser(new Map()),
    prompt: ({ type, data }) => (type === "user.message" ? data.content : undefined),
    usage: ({ id, type, data }) =>
      type === "session.usage_record"
        ? { id, input: data.usage.inputTokens, output: data.usage.outputTokens }
        : undefined,
  },
});

/** A reader's payload does not repeat the command, which is needed to recognise a verbatim read. */
function findCommand(shellId: unknown, transcript: string): string | undefined {
  const commandsByShell = new Map<unknown, string>();
  const parseRow = createRowParser(commandsByShell);
  // The last line may be incomplete.
  for (const line of readOptionalFile(transcript).split("\n").slice(0, -1)) {
    if (line.startsWith('{"type":"tool.execution_')) parseRow(JSON.parse(line));
  }
  return commandsByShell.get(shellId);
}

/** Returns a parser for transcript rows, which also records each shell's command in `commandsByShell`. */
function createRowParser(commandsByShell: Map<unknown, string>): (row: Row) => RecordedCall[] {
  const commands = new Map<string, string | undefined>();
  return ({ id, type, data }) => {
    if (type === "tool.execution_start" && [...SHELLS, ...READERS].includes(data.toolName)) {
      commands.set(data.toolCallId, data.arguments.command ?? commandsByShell.get(data.arguments.shellId));
    }
    const command = type === "tool.execution_complete" ? commands.get(data.toolCallId) : undefined;
    if (command === undefined || !data.result) return [];
    commands.delete(data.toolCallId);
    const { text, trailer, exitCode, spillPath } = splitResult(data.result.content);
    commandsByShell.set(/shellId: ([^\s>]+)/.exec(trailer)?.[1] ?? "", command);
    if (exitCode === undefined) return [];
    return [{ id, command, output: text, exitCode, shownChars: spillPath ? text.length : undefined }];
  };
}

/** Returns undefined for a command that is still running, or for a notice that names a file which is not the host's. */
function parseResult({ toolResult }: Payload): ShellResult | undefined {
  // A failed tool call has no `toolResult`.
  if (!toolResult) return undefined;
  if (typeof toolResult.textResultForLlm !== "string")
    throw new UnrecognizedFormatError("toolResult.textResultForLlm is not a string");
  const { text, trailer, exitCode, spillPath } = splitResult(toolResult.textResultForLlm);
  if (exitCode === undefined && /^<.*exit code.*>$/i.test(trailer))
    throw new UnrecognizedFormatError("the line with a command's exit code has an unknown format");
  if (exitCode === undefined) return undefined;
  if (!spillPath) return { output: text, exitCode };
  const output = resolveOwnSpillFile(spillPath);
  return output && { output, exitCode, shownChars: text.length };
}

/** A result past the limit has been spilled before the hook runs. */
function parseMcpResult({ toolResult }: Payload): ReturnType<McpFormat<Payload>["parseResult"]> {
  if (toolResult?.resultType !== "success" || toolResult.binaryResultsForLlm?.length) return undefined;
  const output = resolveOwnSpillFile(splitResult(toolResult.textResultForLlm).spillPath);
  return output && { output, limitChars: getThreshold(), shownChars: toolResult.textResultForLlm.length };
}

function resolveOwnSpillFile(path: string | undefined): { file: string } | undefined {
  const namePattern = /^\d+-copilot-tool-output-(?:\d+-[\da-f-]{36}|[\da-f]{32})\.txt$/;
  return resolveSpillFile(path, getSystemTempDirectory(), namePattern);
}

function getThreshold(): number {
  const threshold = Number(process.env.COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES);
  return threshold > 0 ? threshold : 20_480;
}

function splitResult(result = ""): { text: string; trailer: string; exitCode?: number; spillPath?: string } {
  const index = result.lastIndexOf("\n") + 1;
  const trailer = result.slice(index);
  const code = /^<shellId: \S+ completed with exit code (-?\d+)>$/.exec(trailer)?.[1];
  const spillPath = /^Output too large to read at once \([^)\n]*\)\. Saved to: (.*)/.exec(result)?.[1];
  return { text: result.slice(0, index), trailer, exitCode: code ? Number(code) : undefined, spillPath };
}
