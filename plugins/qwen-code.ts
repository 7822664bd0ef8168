import {
  type ClaudeStylePayload,
  type ConfigLocation,
  defineClaudeStyleHost,
  findSetting,
  formatHookOutput,
  formatPermissionDecision,
  fs,
  join,
  LIFECYCLE_EVENTS,
  type McpFormat,
  PREVIEW_ONLY_EVENT,
  type RecordedCall,
  replaceResult,
  resolveConfigDirectory,
  resolveSpillFile,
  type ShellResult,
  type ToolInput,
  UnrecognizedFormatError,
} from "pith";

interface Payload extends ClaudeStylePayload {
  submitted_prompt?: string;
  tool_call_id?: string;
  tool_response?: { llmContent?: string | Part[] };
  tool_calls?: { tool_name: string; tool_input: ToolInput; tool_response?: { response_parts?: Part[] } }[];
}

interface Part {
  text?: string;
  functionCall?: { id: string; name: string; args: { command?: string } };
  functionResponse?: { id?: string; response: { output?: string; error?: string } };
}

interface Row {
  uuid: string;
  type?: string;
  message?: { parts?: Part[] };
  usageMetadata?: { promptTokenCount?: number; candidatesTokenCount?: number };
}

const SHELL = "run_shell_command";
const CONFIG: ConfigLocation = { directory: ".qwen", environmentVariable: "QWEN_HOME" };
/** The host's defaults for `tools.truncateToolOutputThreshold`, and the excess that it tolerates in an MCP result. */
const MAX_CHARS = { shell: 30_000, mcp: 25_000, mcpExcess: 3000 };
/** The labels around a command's output, and the reminders after it, count against the limit. */
const FRAMING_CHARS = 800;

export default defineClaudeStyleHost<Payload, Row>({
  name: "qwen-code",
  displayName: "Qwen Code",
  tested: "0.35.1",
  programs: ["qwen"],
  config: CONFIG,
  settings: { allowsComments: true, disabledBy: ["disableAllHooks", true], windowsShell: "named-powershell" },
  notes: ["Restart Qwen Code to load the hooks."],
  events: {
    ...LIFECYCLE_EVENTS,
    PermissionRequest: "pre-tool",
    PreToolUse: "pre-tool",
    PostToolUse: "post-tool",
    PostToolUseFailure: PREVIEW_ONLY_EVENT,
    PostToolBatch: { type: "post-tool", requires: { compact: true, preview: [] } },
  },
  tools: { shell: [SHELL], edit: ["edit", "write_file"] },
  editHabits: ["deletion-takes-line-break", "mixed-ends-become-crlf", "write-keeps-bom", "write-keeps-crlf"],
  // PermissionRequest has no call id, and the later events must match it.
  fieldNames: { callId: undefined },
  adjustFields(fields, { tool_calls: calls, submitted_prompt: prompt = fields.prompt, permission_mode: mode = "" }) {
    // The prompt event recurs, empty, after each round of tools.
    if (fields.prompt === "") return undefined;
    // PreToolUse follows the user's approval, so it matters only in a mode without one.
    if (fields.event === "PreToolUse" && !/^(yolo|auto)/.test(mode)) return undefined;
    if (!calls) return { ...fields, prompt };
    // Only the last result of a batch can be replaced.
    return calls.at(-1)?.tool_name === SHELL ? { ...fields, tool: SHELL, input: calls.at(-1)?.tool_input } : undefined;
  },
  getPermissions: ({ hook_event_name: event }) =>
    event === "PreToolUse"
      ? { decisions: ["ask", "deny"], autoAccepted: true }
      : { decisions: ["ask", "allow", "deny"] },
  formatDecision(decision, { hook_event_name: event }) {
    if (event === "PreToolUse") return formatPermissionDecision(decision);
    // Without `decision`, the host shows the prompt that it was about to show.
    if (decision.kind === "ask") return formatHookOutput(event, { permissionDecision: "ask" });
    return formatHookOutput(event, { decision: { behavior: decision.kind, message: decision.reason } });
  },

  delivery: replaceResult({
    maxChars() {
      const threshold = findThreshold() ?? MAX_CHARS.shell;
      return Math.max(threshold - FRAMING_CHARS, threshold / 2);
    },
    previewChars: 4500,
    parseResult,
    formatResult(output, payload) {
      const { header = "", trailer = "" } = splitResult(getResultText(payload)) ?? {};
      const text = header + output + trailer;
      // Blocking marks the result as an error, which that of a failed command already is.
      return payload.tool_calls ? { decision: "block", reason: text } : formatUpdatedOutput(text);
    },
    buildSample: (output) => ({
      tool_response: {
        llmContent: `Directory: (root)\nOutput (stdout and stderr combined): ${output}\nExecution Error: (none)\nExit Code: 0`,
      },
    }),
  }),
  mcp: { toolPattern: "mcp__.+", parseResult: parseMcpResult, formatResult: formatUpdatedOutput },

  transcripts: {
    directory: (environment) =>
      join(environment.env.QWEN_RUNTIME_DIR || resolveConfigDirectory(CONFIG, environment), "projects"),
    glob: "*/chats/*.jsonl",
    shellCalls() {
      const commands = new Map<string | undefined, string | undefined>();
      return ({ uuid, message }) =>
        (message?.parts ?? []).flatMap((part): RecordedCall[] => {
          if (part.functionCall?.name === SHELL) commands.set(part.functionCall.id, part.functionCall.args.command);
          const id = part.functionResponse?.id;
          const command = commands.get(id);
          const text = getPartText(part);
          const result = commands.delete(id) ? splitResult(text) : undefined;
          if (command === undefined || !result) return [];
          const shownChars = findSpillPath(text) ? text.length : undefined;
          return [{ id: `${uuid} ${id}`, command, output: result.output, exitCode: result.exitCode, shownChars }];
        });
    },
    prompt: ({ type, message }) => (type === "user" ? message?.parts?.[0]?.text : undefined),
    usage: ({ uuid: id, usageMetadata: usage }) =>
      usage && { id, input: usage.promptTokenCount ?? 0, output: usage.candidatesTokenCount ?? 0 },
  },
});

/** A threshold that is not positive turns the host's truncation off. */
function findThreshold(): number | undefined {
  const files = [resolveConfigDirectory(CONFIG), CONFIG.directory].map((directory) => join(directory, "settings.json"));
  const threshold = findSetting(files, "tools.truncateToolOutputThreshold");
  if (typeof threshold !== "number") return undefined;
  return threshold > 0 ? threshold : Number.POSITIVE_INFINITY;
}

/** With a bare string in place of the object, the host withholds the output. */
function formatUpdatedOutput(llmContent: string): object {
  return formatHookOutput("PostToolUse", { updatedToolOutput: { llmContent } });
}

/** Returns the text of a passing command from `PostToolUse`, or of a failed one from `PostToolBatch`. */
function getResultText({ tool_calls: calls, tool_response: response }: Payload): string {
  const text = calls
    ? calls.at(-1)?.tool_response?.response_parts?.[0]?.functionResponse?.response.error
    : response?.llmContent;
  return typeof text === "string" ? text : "";
}

/** In code mode, the model's script receives the result and may parse it. */
function isScriptCall({ tool_call_id: id = "" }: Payload): boolean {
  return /:code:\d+$/.test(id);
}

function getPartText(part: Part | undefined): string {
  const response = part?.functionResponse?.response;
  return response?.output ?? response?.error ?? "";
}

function parseResult(payload: Payload): ShellResult | undefined {
  if (payload.hook_event_name === "PostToolUse" && typeof payload.tool_response?.llmContent !== "string")
    throw new UnrecognizedFormatError(`tool_response.llmContent of ${SHELL} is not a string`);
  if (isScriptCall(payload)) return undefined;
  const text = getResultText(payload);
  const result = splitResult(text);
  // A command that was cancelled, refused or moved to the background has no exit code.
  if (!result && /^Exit Code: /m.test(text))
    throw new UnrecognizedFormatError(`the result of ${SHELL} has an exit code but unknown labels`);
  if (!result || !findSpillPath(text)) return result;
  const file = resolveOwnSpillFile(text, payload, SHELL);
  // The file has the host's header and trailer too, and at most 50 MB.
  const fullResult = file && fs.lstatSync(file).isFile() ? splitResult(fs.readFileSync(file, "utf8")) : undefined;
  return fullResult && { ...fullResult, shownChars: text.length };
}

function parseMcpResult(payload: Payload): ReturnType<McpFormat<Payload>["parseResult"]> {
  const parts = payload.tool_response?.llmContent;
  if (isScriptCall(payload) || !Array.isArray(parts) || parts.some((part) => typeof part.text !== "string"))
    return undefined;
  const text = parts.map((part) => part.text).join("\n");
  const limitChars = (findThreshold() ?? MAX_CHARS.mcp) + MAX_CHARS.mcpExcess;
  if (!findSpillPath(text)) return { output: text, limitChars, shownChars: 2500 };
  const file = resolveOwnSpillFile(text, payload, payload.tool_name ?? "");
  return file ? { output: { file }, limitChars, shownChars: text.length } : undefined;
}

/** Returns the file that the truncation notice in `text` names, if the host wrote it for `tool`. */
function resolveOwnSpillFile(text: string, { transcript_path: transcript }: Payload, tool: string): string | undefined {
  const path = join(findSpillPath(text) ?? "");
  // The spill directory of `<data>/projects/<project>/chats/<id>.jsonl` is `<data>/tmp/<hash>/`.
  const directory = join(transcript ?? "", "../../../../tmp", path.split("/").at(-2) ?? "");
  return resolveSpillFile(path, directory, new RegExp(`^${RegExp.escape(tool)}_\\w+\\.output$`))?.file;
}

function findSpillPath(text: string): string | undefined {
  return /^Tool output was too large and has been truncated\.\nThe full output has been saved to: (.*)/.exec(text)?.[1];
}

/** The short labels are those of earlier versions, whose transcripts remain. */
function splitResult(text: string): { header: string; output: string; trailer: string; exitCode?: number } | undefined {
  const header = /^Directory: .*\nOutput(?: \(stdout and stderr combined\))?: /m.exec(text);
  const trailer = [...text.matchAll(/\n(?:Execution )?Error: .*\nExit Code: (-?\d+)?/g)].at(-1);
  if (!header || !trailer || trailer.index < header.index) return undefined;
  return {
    header: header[0],
    output: text.slice(header.index + header[0].length, trailer.index),
    trailer: text.slice(trailer.index),
    exitCode: trailer[1] ? Number(trailer[1]) : undefined,
  };
}
