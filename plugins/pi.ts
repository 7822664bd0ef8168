import {
  type ConfigLocation,
  defineInProcessHost,
  getHomeDirectory,
  getSystemTempDirectory,
  join,
  type McpResult,
  PREVIEW_ONLY_EVENT,
  parseWrite,
  readOptionalFile,
  replaceResult,
  resolveConfigDirectory,
  resolveSpillFile,
  type SetupInput,
  type ShellResult,
  UnrecognizedFormatError,
} from "pith";
import { conversation } from "./pi/conversation.ts";
import source from "./pi/extension.ts" with { type: "text" };
import pruningSource from "./pi/pruning.ts" with { type: "text" };
import toolNamesSource from "./pi/tool-names.ts" with { type: "text" };

interface Result {
  content?: { type: string; text?: string; id?: string; name?: string; arguments?: { command?: string } }[];
  /** A shell result has the first three fields. An MCP result has `content`, uncut. */
  structuredContent?: { output?: string; exit_code?: number; full_output_path?: string; content?: Result["content"] };
  isError?: boolean;
}

interface Payload extends Result {
  type?: string;
  toolName?: string;
  hasUI?: boolean;
  /** Set when a script made the call, and will read its output. */
  parentToolCallId?: string;
}

interface Row {
  id?: string;
  message?: Result & {
    role: string;
    toolCallId: string;
    timestamp: number;
    usage?: { input: number; output: number; cacheRead: number; cacheWrite: number };
  };
}

const SHELLS = ["bash", "powershell"];
const MCP_PREFIX = "mcp__";
/** The host has no settings for its limits. */
const MAX_MCP_BYTES = 20 * 1024;
const CONFIG: ConfigLocation = {
  directory: ".pi/agent",
  projectDirectory: ".pi",
  environmentVariable: "PI_CODING_AGENT_DIR",
  expandsTilde: true,
};

export default defineInProcessHost<Payload, Row>({
  name: "pi",
  displayName: "pi",
  tested: "1.12.0",
  programs: ["pi"],
  config: CONFIG,
  extension: { source, modules: [toolNamesSource, pruningSource], directories: ["extensions"] },
  canPrune: true,
  findWarnings,
  notes: ({ project }) => [
    `Restart pi, or run /reload.${project ? " It loads the extension only in a trusted project." : ""}`,
  ],
  events: {
    session_start: "session-start",
    // Not `input`, which also fires for text that an extension handles, and for steering within a turn.
    before_agent_start: "turn-start",
    agent_settled: "turn-end",
    session_shutdown: "session-end",
    tool_call: "pre-tool",
    tool_result: "post-tool",
    tool_execution_end: PREVIEW_ONLY_EVENT,
  },
  tools: { shell: SHELLS, edit: ["edit", "write"] },
  fieldNames: {
    session: "session",
    cwd: "cwd",
    transcript: "transcript",
    prompt: "prompt",
    input: "input",
    callId: "toolCallId",
  },
  adjustFields(fields, { toolName }) {
    if (toolName?.startsWith(MCP_PREFIX)) return { ...fields, tool: toolName };
    // The input identifies the kind of tool, also at an event that does not name it.
    return { ...fields, tool: fields.input?.command === undefined ? "edit" : "bash" };
  },
  parseEdits({ path: rawPath, content, edits }) {
    if (typeof rawPath !== "string") return undefined;
    const path = rawPath.replace(/^~(?=\/)/, getHomeDirectory);
    if (!Array.isArray(edits)) return parseWrite(path, content);
    const replacements = edits.map(({ oldText, newText }) => ({ from: oldText, to: newText }));
    return [{ kind: "replace", path, replacements, simultaneous: true }];
  },
  // The host never asks for permission, and without a UI it answers every question with no.
  getPermissions: ({ hasUI }) => ({ decisions: hasUI ? ["ask", "deny"] : ["deny"], autoAccepted: true }),

  delivery: replaceResult({
    maxChars: 50 * 1024,
    maxLines: 2000,
    parseResult,
    formatResult: (output, payload) => ({ output: output + splitResult(payload).status }),
    buildSample: (output) => ({
      content: [{ type: "text", text: output }],
      structuredContent: { output, exit_code: 0 },
    }),
  }),
  mcp: { toolPattern: `${MCP_PREFIX}.+`, parseResult: parseMcpResult, formatResult: (output) => ({ output }) },

  transcripts: {
    directory: (environment) =>
      environment.env.PI_CODING_AGENT_SESSION_DIR || join(resolveConfigDirectory(CONFIG, environment), "sessions"),
    glob: "**/*.jsonl",
    conversation,
    prompt: ({ message }) => (message?.role === "user" ? message.content?.[0]?.text : undefined),
    shellCalls() {
      const commands = new Map<string | undefined, string | undefined>();
      return ({ message }) => {
        for (const block of message?.role === "assistant" ? (message.content ?? []) : []) {
          if (SHELLS.includes(block.name ?? "")) commands.set(block.id, block.arguments?.command);
        }
        const command = message?.role === "toolResult" ? commands.get(message.toolCallId) : undefined;
        if (!message || command === undefined) return [];
        commands.delete(message.toolCallId);
        const { text, status, shownChars } = splitResult(message);
        const code = message.isError ? /^\s*Command exited with code (\d+)/.exec(status)?.[1] : "0";
        const id = `${message.toolCallId} ${message.timestamp}`;
        return [{ id, command, output: text, exitCode: code ? Number(code) : undefined, shownChars }];
      };
    },
    usage({ id, message }) {
      const usage = message?.usage;
      return usage && { id, input: usage.input + usage.cacheRead + usage.cacheWrite, output: usage.output };
    },
  },
});

function parseResult(payload: Payload): ShellResult | undefined {
  const { structuredContent: structured, content, parentToolCallId } = payload;
  if (parentToolCallId || payload.type === "tool_execution_end") return undefined;
  if (!Array.isArray(content)) throw new UnrecognizedFormatError("the shell result has no `content` array");
  const { text, status, spillPath, shownChars } = splitResult(payload);
  if (structured) {
    const output = structured.full_output_path ? { file: structured.full_output_path } : structured.output;
    if (output === undefined) throw new UnrecognizedFormatError("the shell result has no `structuredContent.output`");
    return { output, exitCode: structured.exit_code, shownChars };
  }
  // A command that timed out has a status. Text without one was substituted by another extension.
  if (!status) return undefined;
  return {
    output: resolveSpillFile(spillPath, getSystemTempDirectory(), /^pi-\w+-[\da-f]+\.log$/) ?? text,
    shownChars,
  };
}

function parseMcpResult(payload: Payload): Omit<McpResult, "toolName"> | undefined {
  const blocks = payload.structuredContent?.content;
  // An extension that replaces a result removes `structuredContent`.
  if (payload.parentToolCallId || !blocks?.every(({ type }) => type === "text")) return undefined;
  const output = blocks.map(({ text }) => text).join("\n");
  const byteCount = Buffer.byteLength(output);
  if (byteCount <= MAX_MCP_BYTES) return undefined;
  return { output, limitChars: Math.floor((output.length * MAX_MCP_BYTES) / byteCount) };
}

/** In the setting `extensions`, `!glob` excludes files, `+path` overrides that, and `-path` overrides both. */
function findWarnings({ directory }: SetupInput, path: string): string[] {
  const settingsPath = join(directory, "settings.json");
  try {
    const { extensions = [] } = Bun.JSONC.parse(readOptionalFile(settingsPath) || "{}") as { extensions?: string[] };
    const findExact = (sign: string): string | undefined =>
      extensions.find((entry) => entry[0] === sign && [entry.slice(1), join(directory, entry.slice(1))].includes(path));
    const matchesGlob = (entry: string): boolean =>
      entry[0] === "!" &&
      [path, "extensions/pith.js", "pith.js"].some((name) => new Bun.Glob(entry.slice(1)).match(name));
    const entry = findExact("-") ?? (findExact("+") ? undefined : extensions.find(matchesGlob));
    return entry ? [`"extensions" has "${entry}" in ${settingsPath}, so pi does not load pith's extension.`] : [];
  } catch {
    // The host reports invalid settings itself.
    return [];
  }
}

/** Splits a result into the output or its tail, the path in the host's truncation notice, and the status line. */
function splitResult({ content, isError }: Result): {
  text: string;
  status: string;
  spillPath?: string;
  shownChars?: number;
} {
  const fullText = content?.[0]?.text ?? "";
  const status =
    (isError && /\n\nCommand (?:exited|timed out|aborted|terminated)\b.*$/.exec(fullText.slice(-500))?.[0]) || "";
  const body = fullText.slice(0, fullText.length - status.length);
  const notice = /\n\n\[Showing .* Full output: (.*)\]$/.exec(body.slice(-2000));
  if (!notice) return { text: body, status };
  return { text: body.slice(0, -notice[0].length), status, spillPath: notice[1], shownChars: body.length };
}
