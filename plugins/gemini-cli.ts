import {
  attachEffects,
  buildSettingsSetup,
  type ClaudeStylePayload,
  defineClaudeStyleHost,
  findSetting,
  join,
  type McpFormat,
  parseFileEdits,
  type RecordedCall,
  replaceResult,
  type Setup,
  type SetupInput,
  UnrecognizedFormatError,
} from "pith";
import {
  CONFIG,
  deniesReads,
  findReadableDirectory,
  fitsReadTool,
  getCleanupEffects,
  listConfigDirectories,
} from "./gemini-cli/read-tool.ts";

interface Payload extends ClaudeStylePayload {
  tool_response?: { llmContent?: unknown; error?: unknown };
  /** Set on a call that a hook requested. */
  original_request_name?: string;
}

interface Row {
  id?: string;
  type?: string;
  content?: { text?: string }[];
  tokens?: { input: number; output: number; thoughts?: number } | null;
  toolCalls?: {
    id: string;
    name: string;
    args: { command?: string };
    result?: { functionResponse?: { response: { output?: string } } }[] | null;
  }[];
}

const SHELL = "run_shell_command";
const MCP_TOOLS = "mcp_.+";
const DEFAULT_THRESHOLD_CHARS = 40_000;
const OPENING_TAG = "<untrusted_context>\n";
const HEADER = `${OPENING_TAG}Output: `;
const FOOTER = "\n</untrusted_context>";

export default defineClaudeStyleHost<Payload, Row>({
  name: "gemini-cli",
  displayName: "Gemini CLI",
  tested: "0.72.0",
  programs: ["gemini"],
  config: CONFIG,
  buildSetup,
  notes: ({ features }) => [
    "Restart Gemini CLI to load the hooks.",
    ...(features.includes("compact")
      ? ["A shortened result appears as a ReadFile row, and needs that tool enabled."]
      : []),
  ],
  events: {
    SessionStart: "session-start",
    BeforeAgent: "turn-start",
    AfterAgent: "turn-end",
    SessionEnd: "session-end",
    BeforeTool: "pre-tool",
    AfterTool: { type: "post-tool", requires: { compact: [SHELL, MCP_TOOLS, "read_file"] } },
  },
  tools: { shell: [SHELL], edit: ["replace", "write_file"] },
  editHabits: ["mixed-ends-become-crlf", "write-keeps-crlf"],
  parseEdits: (input) => parseFileEdits({ ...input, replace_all: input.allow_multiple }),
  // "allow" has no effect. "ask" ends a headless run, and turns a policy's denial into a question.
  getPermissions: () => ({ decisions: ["deny"] }),
  formatDecision: ({ kind, reason }) => ({ decision: kind, reason }),

  delivery: replaceResult({
    // The margin is for the tags and the exit code.
    maxChars: () => Math.max(findThreshold() - 150, 1),
    parseResult({ tool_response: response, ...payload }) {
      // The host handles an error of its own, such as a sandbox denial, only if the result is unchanged.
      if (response?.error) return undefined;
      const result = splitResult(response?.llmContent);
      // A command that was cancelled or moved to the background has no process group line.
      if (!result && (typeof response?.llmContent !== "string" || /^Process Group PGID: /m.test(response.llmContent)))
        throw new UnrecognizedFormatError(`tool_response.llmContent of ${SHELL} has an unknown format`);
      const canReplace = result && (result.exitCode || findReadableDirectory(payload));
      return canReplace ? { output: result.output, exitCode: result.exitCode } : undefined;
    },
    formatResult,
    getEffects: (_type, payload) => (payload.original_request_name ? getCleanupEffects(payload) : []),
    // A failure, since that needs no file in the host's directory.
    buildSample: (output) => ({ tool_response: { llmContent: `${HEADER}${output}\nExit Code: 1${FOOTER}` } }),
  }),
  mcp: {
    toolPattern: MCP_TOOLS,
    parseResult: parseMcpResult,
    formatResult: (output, payload) => requestRead(wrapUntrusted(output), payload),
  },

  transcripts: {
    directory: "tmp",
    glob: "*/chats/**/*.jsonl",
    shellCalls: () => (row) =>
      (row.toolCalls ?? []).flatMap(({ id, name, args: { command }, result }): RecordedCall[] => {
        const text = (name === SHELL && result?.[0]?.functionResponse?.response.output) || "";
        const start = text.indexOf(HEADER);
        const call = splitResult(text.slice(start));
        // The host puts a notice before the header of an output that it cut.
        const shownChars = start > 0 ? text.length : undefined;
        return call && command ? [{ id, command, output: call.output, exitCode: call.exitCode, shownChars }] : [];
      }),
    prompt: ({ type, content }) => (type === "user" ? content?.[0]?.text : undefined),
    usage: ({ id, tokens }) =>
      tokens ? { id, input: tokens.input, output: tokens.output + (tokens.thoughts ?? 0) } : undefined,
  },
});

function buildSetup(input: SetupInput): Setup {
  const setup = buildSettingsSetup(input, {
    allowsComments: true,
    disabledBy: ["hooksConfig.enabled", false],
    timeoutUnit: "milliseconds",
    windowsShell: "powershell",
  });
  if (input.features.includes("compact") && deniesReads(input.directory))
    setup.warnings?.push(`read_file is disabled in ${input.directory}, so only failing commands are compacted.`);
  return setup;
}

/** A threshold that is not positive turns the host's truncation off. */
function findThreshold(): number {
  const files = listConfigDirectories().map((directory) => join(directory, "settings.json"));
  const threshold = findSetting(files, "tools.truncateToolOutputThreshold");
  if (typeof threshold !== "number") return DEFAULT_THRESHOLD_CHARS;
  return threshold > 0 ? threshold : Number.POSITIVE_INFINITY;
}

/** The host truncates only a result of one text part. An error's `llmContent` is a string. */
function parseMcpResult(payload: Payload): ReturnType<McpFormat<Payload>["parseResult"]> {
  const parts = payload.tool_response?.llmContent;
  const text: unknown = Array.isArray(parts) && parts.length === 1 && parts[0]?.text;
  if (typeof text !== "string") return undefined;
  if (!text.startsWith(OPENING_TAG) || !text.endsWith(FOOTER))
    throw new UnrecognizedFormatError("an MCP result is not within <untrusted_context> tags");
  const output = text.slice(OPENING_TAG.length, -FOOTER.length);
  const limitChars = findThreshold() - OPENING_TAG.length - FOOTER.length;
  return output.length > limitChars && findReadableDirectory(payload) ? { output, limitChars } : undefined;
}

function formatResult(output: string, payload: Payload): unknown {
  const result = splitResult(payload.tool_response?.llmContent);
  if (!result) return undefined;
  const content = wrapUntrusted(`Output: ${output}${result.trailer}`);
  return requestRead(content, payload) ?? (result.exitCode ? { decision: "deny", reason: content } : undefined);
}

/** Removing colour codes can join the pieces of a closing tag, which would end the untrusted part early. */
function wrapUntrusted(text: string): string {
  return OPENING_TAG + text.replaceAll(FOOTER.trim(), "&lt;/untrusted_context&gt;") + FOOTER;
}

/** Returns the reply that has the host read `content` from a file, or undefined if it could not read all of it. */
function requestRead(content: string, payload: Payload): unknown {
  const directory = fitsReadTool(content) ? findReadableDirectory(payload) : undefined;
  if (!directory) return undefined;
  const path = join(directory, `${payload.session_id}.${crypto.randomUUID()}.txt`);
  const tailToolCallRequest = { name: "read_file", args: { file_path: path } };
  return attachEffects({ hookSpecificOutput: { tailToolCallRequest } }, [{ kind: "write", path, content }]);
}

/** Returns undefined for a call that was cancelled or moved to the background. */
function splitResult(text: unknown): { output: string; trailer: string; exitCode?: number } | undefined {
  if (typeof text !== "string" || !text.startsWith(HEADER) || !text.endsWith(FOOTER)) return undefined;
  const body = text.slice(HEADER.length, -FOOTER.length);
  const pattern =
    /(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?$/;
  const [trailer = "", code, signal] = pattern.exec(body.slice(-2000)) ?? [];
  const exitCode = code ? Number(code) : signal ? undefined : 0;
  return { output: body.slice(0, body.length - trailer.length), trailer, exitCode };
}
