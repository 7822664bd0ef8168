import {
  defineInProcessHost,
  type Edit,
  fs,
  type McpResult,
  parsePatch,
  parseReplacement,
  parseWrite,
  replaceResult,
  type ShellResult,
  type ToolInput,
  UnrecognizedFormatError,
} from "pith";
import commands from "./cline/commands.ts" with { type: "text" };
import source from "./cline/extension.ts" with { type: "text" };
import pruning from "./cline/pruning.ts" with { type: "text" };

interface Payload {
  /** The result of one command of a `run_commands` call, or of an MCP tool. Absent for a call that did not run. */
  output?: CommandResult & {
    content?: { type: string; text?: string }[];
    structuredContent?: unknown;
    isError?: boolean;
  };
}

interface CommandResult {
  result?: string;
  /** The status of a failed command, which `result` repeats in brackets on its first line. */
  error?: string;
  success?: boolean;
}

const DEFAULT_RESULT_CHARS = 8000;
/** Cline keeps this many characters of an output's head, and as many of its tail, before any plugin runs. */
const RETAINED_CHARS = 24_000;
/** Room for the status line and the truncation notice, which count towards the host's limit. */
const FRAMING_CHARS = 200;

export default defineInProcessHost<Payload>({
  name: "cline",
  displayName: "Cline",
  tested: "3.0.76",
  programs: ["cline"],
  config: { directory: ".cline", environmentVariable: "CLINE_DIR" },
  extension: { source, modules: [commands, pruning], directories: ["plugins"] },
  canPrune: true,
  notes: ["Start a new Cline session."],
  events: {
    setup: "session-start",
    beforeRun: "turn-start",
    afterRun: "turn-end",
    dispose: "session-end",
    "tool-before": "pre-tool",
    "tool-after": "post-tool",
  },
  tools: { shell: ["run_commands"], edit: ["editor", "apply_patch"] },
  fieldNames: {
    session: "session",
    cwd: "cwd",
    prompt: "prompt",
    tokens: "tokens",
    tool: "tool",
    input: "input",
    callId: "callId",
  },
  adjustFields: (fields) => ({ ...fields, prompt: fields.prompt?.replace(/<\/?user_input\b[^>]*>/g, "") }),
  parseEdits,
  // A hook has 3 seconds, so it cannot wait for a review.
  getPermissions: () => ({ decisions: [] }),
  delivery: replaceResult({
    maxChars: () => readResultLimit() - FRAMING_CHARS,
    parseResult,
    formatResult(output, payload) {
      const { status, notice } = splitResult(payload.output ?? {});
      return { output: status + output + notice };
    },
    buildSample: (result) => ({ output: { result, success: true } }),
  }),
  mcp: { toolPattern: ".+__.+", parseResult: parseMcpResult, formatResult: (output) => ({ output }) },
});

function readResultLimit(): number {
  const limit = Number(process.env.CLINE_MESSAGE_BUILDER_MAX_TOOL_RESULT_CHARS);
  return limit > 0 ? Math.max(limit, 2 * FRAMING_CHARS) : DEFAULT_RESULT_CHARS;
}

function parseResult({ output: entry }: Payload): ShellResult | undefined {
  if (entry === undefined) return undefined;
  if (typeof entry.result !== "string") throw new UnrecognizedFormatError("a run_commands entry has no result string");
  const code = entry.success ? "0" : /^Command exited with code (\d+)$/.exec(entry.error ?? "")?.[1];
  return { output: splitResult(entry).text, exitCode: code === undefined ? undefined : Number(code) };
}

/** Returns the status line, the output, and a notice to append if the host has already dropped the output's middle. */
function splitResult({ result = "", error }: CommandResult): { status: string; text: string; notice: string } {
  const status = result.startsWith(`[${error}]\n`) ? `[${error}]\n` : "";
  const text = result.slice(status.length);
  const totalChars =
    text.length > 2 * RETAINED_CHARS && /^\[\.\.\. output truncated: (\d+) chars total/m.exec(text)?.[1];
  const notice = `\n[Cline kept only the first and last ${RETAINED_CHARS} of ${totalChars} characters. The saved file lacks the rest too.]`;
  return { status, text, notice: totalChars ? notice : "" };
}

function parseMcpResult({ output }: Payload): Omit<McpResult, "toolName"> | undefined {
  const blocks = output?.content;
  if (!Array.isArray(blocks) || output?.isError || blocks.some(({ type }) => type !== "text")) return undefined;
  // The model receives the structured content too, so the saved original must have it.
  const text = output?.structuredContent ? JSON.stringify(output) : blocks.map((block) => block.text).join("\n");
  return { output: text, limitChars: readResultLimit() };
}

function parseEdits({ input, path, old_text: from, new_text: to, insert_line: line }: ToolInput): Edit[] | undefined {
  if (typeof path !== "string" || typeof to !== "string") return parsePatch(input);
  if (typeof line !== "number")
    return typeof from === "string" ? parseReplacement(path, from, to) : parseWrite(path, to);
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const before = fs.readFileSync(path, "utf8");
  const lines = before.split(/\r?\n/).toSpliced(line - 1, 0, ...to.split(/\r?\n/));
  return parseWrite(path, lines.join(before.includes("\r\n") ? "\r\n" : "\n"));
}
