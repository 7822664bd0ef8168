import {
  buildSettingsSetup,
  type ClaudeStylePayload,
  type ConfigLocation,
  createToolBlockParser,
  defineClaudeStyleHost,
  dirname,
  formatHookOutput,
  join,
  type McpResult,
  type MessageRow,
  quoteShell,
  resolveConfigDirectory,
  resolveSpillFile,
  runInShell,
  type ShellResult,
  UnrecognizedFormatError,
} from "pith";
import { conversation } from "./claude-code/conversation.ts";
import { guardFallbackHook } from "./claude-code/fallback-hook.ts";
import { extractMcpText, getMcpSpillChars, MCP_TOOL_PATTERN, parseMcpSpillNotice } from "./claude-code/mcp.ts";
import { buildModFiles } from "./claude-code/mod-files.ts";
import {
  DISABLE_ALL_HOOKS,
  type DisablingSetting,
  findDisablingSettings,
  findSetting,
  parseLimit,
  readSettingsFiles,
} from "./claude-code/settings.ts";
import { buildEnvScript, extractCommand } from "./claude-code/shell.ts";
import { turnReaders } from "./claude-code/turn-rows.ts";

interface BashResponse {
  stdout?: string;
  stderr?: string;
  interrupted?: boolean;
  isImage?: boolean;
  backgroundTaskId?: string;
  /** Set for an exit code that the host does not treat as a failure, such as that of a `grep` without matches. */
  returnCodeInterpretation?: string;
  persistedOutputPath?: string;
}

interface Payload extends ClaudeStylePayload {
  tool_response?: BashResponse;
}

interface Row extends MessageRow {
  message?: MessageRow["message"] & { id?: string; usage?: Record<string, number | undefined> };
  toolUseResult?: BashResponse | string;
}

/** Longer passing output becomes a preview and a path. Longer failing output loses its middle and its end. */
const MAX_CHARS = { passing: 30_000, preview: 2250, failing: 10_000, mcp: 50_000 };
/** The host clamps `bashOutputMaxChars` to this range. */
const OUTPUT_SETTING_RANGE = { min: 4000, max: 128_000 };
const DEFAULT_MCP_TOKENS = 25_000;
const CONFIG: ConfigLocation = { directory: ".claude", environmentVariable: "CLAUDE_CONFIG_DIR" };
const TRUTHY = /^(1|true|yes|on)$/i;
const DISABLING_SETTINGS: DisablingSetting[] = [
  DISABLE_ALL_HOOKS,
  { key: ["env", "CLAUDE_CODE_SAFE_MODE"], pattern: TRUTHY, consequence: "no hook runs" },
  { key: ["env", "CLAUDE_CODE_SIMPLE"], pattern: TRUTHY, consequence: "no hook runs" },
  { key: ["env", "BUN_OPTIONS"], pattern: /./, feature: "compact", consequence: "failing commands are not compacted" },
  {
    key: ["enabledPlugins", "pith@skills-dir"],
    pattern: /^false$/,
    feature: "prune",
    consequence: "nothing is pruned",
  },
];

export default defineClaudeStyleHost<Payload, Row>({
  name: "claude-code",
  displayName: "Claude Code",
  tested: "2.1.361",
  programs: ["claude"],
  config: CONFIG,
  canPrune: true,
  buildSetup(input) {
    const setup = buildSettingsSetup(input, { hasLocalFile: true, hasStatusMessage: true });
    // The host loads a plugin in its skills directory without any setting.
    const modFiles = buildModFiles(input, {
      directory: join(input.directory, "skills/pith"),
      identify: () => ({ name: "pith" }),
      host: "claude-code",
      prunesBetweenTurns: true,
    });
    return {
      ...setup,
      files: [...setup.files.map((file) => guardFallbackHook(file, input)), ...modFiles],
      warnings: findDisablingSettings(DISABLING_SETTINGS, CONFIG, input),
    };
  },
  notes: ["Restart Claude Code: pith joins a session when it starts or resumes."],
  tools: { shell: ["Bash"], edit: ["Edit", "Write"] },
  editHabits: ["deletion-takes-line-break", "replacement-curls-quotes", "write-keeps-bom"],
  adjustFields(fields, payload) {
    // Cursor, Copilot CLI, VS Code and Grok Build run this host's hooks too, and have their own adapters.
    const isOtherHost = ["cursor_version", "timestamp", "hookEventName"].some((key) => key in payload);
    // The end of a background task arrives as a prompt.
    return isOtherHost || fields.prompt?.startsWith("<task-notification>") ? undefined : fields;
  },
  getPermissions({ permission_mode: mode = "" }) {
    // Without a user to ask, "ask" denies the edit.
    const canAsk = mode !== "dontAsk" && process.env.CLAUDE_CODE_ENTRYPOINT !== "sdk-cli";
    const autoAccepted = ["acceptEdits", "auto", "bypassPermissions"].includes(mode);
    return { decisions: canAsk ? ["ask", "allow", "deny"] : ["allow", "deny"], autoAccepted };
  },

  delivery: runInShell({
    hasSandbox: true,
    // The host's "Exit code" line counts too.
    limit: (exitCode) => getOutputLimit(exitCode) - 100,
    shownUnaided(chars, exitCode) {
      const limit = getOutputLimit(exitCode);
      return chars > limit && exitCode === 0 ? MAX_CHARS.preview : Math.min(chars, limit);
    },
    commandIn: (script) => extractCommand(script, resolveConfigDirectory(CONFIG)),
    getEffects(type, _payload, call) {
      const path = type === "session-start" && process.env.CLAUDE_ENV_FILE;
      return path ? [{ kind: "append-once", path, content: buildEnvScript(call.binary, path) }] : [];
    },
    shellSample: (command, { binary }) => ({
      script: `${buildEnvScript(binary)}\n: && eval ${quoteShell(command)} < /dev/null && pwd -P >| /dev/null`,
    }),
    fallback: {
      parseResult,
      // The host ignores a plain string, and with the spill file's fields it would report the text as too large.
      formatResult: (stdout, { tool_response: response }) =>
        formatHookOutput("PostToolUse", {
          updatedToolOutput: { stdout, stderr: response?.stderr ?? "", interrupted: false, isImage: false },
        }),
      buildSample: (stdout) => ({ tool_response: { stdout, stderr: "" } }),
    },
  }),

  mcp: {
    toolPattern: MCP_TOOL_PATTERN,
    parseResult: parseMcpResult,
    formatResult: (text) => formatHookOutput("PostToolUse", { updatedToolOutput: [{ type: "text", text }] }),
  },

  transcripts: {
    ...turnReaders,
    conversation,
    directory: "projects",
    glob: "**/*.jsonl",
    shellCalls: createToolBlockParser<Row>("Bash", (text, isError, { toolUseResult: response }) => {
      if (isError) {
        const [header, status] = text.match(/^Exit code (\d+)\n?/) ?? [];
        const shownChars = text.length >= MAX_CHARS.failing ? text.length : undefined;
        return header ? { output: text.slice(header.length), exitCode: Number(status), shownChars } : undefined;
      }
      // A subagent's rows may lack the response.
      if (typeof response !== "object") return { output: text, exitCode: 0 };
      if (response.backgroundTaskId || response.isImage) return undefined;
      const shownChars = response.persistedOutputPath ? text.length : undefined;
      return { output: response.stdout ?? text, exitCode: response.returnCodeInterpretation ? 1 : 0, shownChars };
    }),
    usage({ message }) {
      if (!message?.usage) return undefined;
      const { input_tokens = 0, cache_read_input_tokens = 0, cache_creation_input_tokens = 0 } = message.usage;
      const input = input_tokens + cache_read_input_tokens + cache_creation_input_tokens;
      return { id: message.id, input, output: message.usage.output_tokens ?? 0 };
    },
  },
});

/** Cached, since `pith discover` needs it for every call in a transcript. */
let passingLimit: number | undefined;

/** Returns the characters of a command's output that the host shows uncut. */
function getOutputLimit(exitCode: number | undefined): number {
  passingLimit ??= readPassingLimit();
  return exitCode === 0 ? passingLimit : Math.min(passingLimit, MAX_CHARS.failing);
}

function readPassingLimit(): number {
  const files = readSettingsFiles(CONFIG, process.env.CLAUDE_PROJECT_DIR);
  const setting = parseLimit(findSetting(files, ["bashOutputMaxChars"])?.value);
  if (setting) return Math.min(Math.max(setting, OUTPUT_SETTING_RANGE.min), OUTPUT_SETTING_RANGE.max);
  // The variable can only lower the limit.
  return Math.min(parseLimit(process.env.BASH_MAX_OUTPUT_LENGTH) ?? MAX_CHARS.passing, MAX_CHARS.passing);
}

function parseResult(payload: Payload): ShellResult | undefined {
  if (payload.hook_event_name !== "PostToolUse") return undefined;
  const response = payload.tool_response;
  if (typeof response?.stdout !== "string") throw new UnrecognizedFormatError("a Bash tool_response has no stdout");
  if (response.interrupted || response.isImage || response.backgroundTaskId) return undefined;
  // A replacement would drop the host's explanation of the exit code.
  if (response.returnCodeInterpretation) return undefined;
  if (!response.persistedOutputPath) return { output: response.stdout, exitCode: 0 };
  const output = resolveSpillFile(response.persistedOutputPath, getSpillDirectory(payload), /^[\w-]+\.txt$/);
  if (!output) throw new UnrecognizedFormatError("persistedOutputPath is not in the session's tool-results directory");
  return { output, exitCode: 0 };
}

function parseMcpResult(payload: Payload): Omit<McpResult, "toolName"> | undefined {
  const text = payload.hook_event_name === "PostToolUse" ? extractMcpText(payload.tool_response) : undefined;
  const spillChars = getMcpSpillChars(DEFAULT_MCP_TOKENS);
  // A result that arrives whole past `spillChars` is from a tool that declares a higher limit of its own.
  if (text === undefined || text.length > spillChars) return undefined;
  const spilled = parseMcpSpillNotice(text, getSpillDirectory(payload), Math.min(MAX_CHARS.mcp, spillChars));
  return spilled ?? { output: text, limitChars: MAX_CHARS.mcp, shownChars: MAX_CHARS.preview };
}

function getSpillDirectory({ transcript_path, session_id }: Payload): string {
  return join(dirname(transcript_path ?? ""), session_id, "tool-results");
}
