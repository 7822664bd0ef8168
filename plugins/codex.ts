import {
  buildHookGroups,
  type ClaudeStylePayload,
  type ConfigLocation,
  defineClaudeStyleHost,
  findSetting,
  join,
  LIFECYCLE_EVENTS,
  type McpFormat,
  parsePatch,
  printsOutputOnly,
  resolveConfigDirectory,
  runInShell,
  type Setup,
  type SetupInput,
  type ShellResult,
  TOOL_EVENTS,
  UnrecognizedFormatError,
} from "pith";
import { findCallSources, findExitCode, isCodeModeCall, parseMaxOutputTokens, type Row } from "./codex/rollout.ts";
import { buildShellFiles, buildShellSample, extractCommand, getLaunchEffects } from "./codex/shell.ts";
import { turnReaders } from "./codex/turn-rows.ts";
import { findHookWarnings, findShellWarnings } from "./codex/warnings.ts";

interface Payload extends ClaudeStylePayload {
  tool_response?: unknown;
  /** The directory of a patch that was applied through the shell. */
  workspace_cwd?: string;
}

/** Longer output loses its middle. A hook's replacement has a lower limit than a command's own output. */
const MAX_CHARS = { output: 40_000, replacement: 9500, transcript: 65_000 };
/** The host's own estimate. */
const CHARS_PER_TOKEN = 4;
/** The host allows an MCP result this multiple of the output limit. */
const MCP_LIMIT_FACTOR = 1.2;
const CONFIG: ConfigLocation = { directory: ".codex", environmentVariable: "CODEX_HOME" };

/** The `max_output_tokens` of the tool call that this process runs. `commandIn` sets it. */
let callLimitTokens = Number.POSITIVE_INFINITY;
let configuredLimitChars: number | undefined;

export default defineClaudeStyleHost<Payload, Row>({
  name: "codex",
  displayName: "Codex CLI",
  tested: "0.182.0",
  programs: ["codex"],
  config: CONFIG,
  buildSetup,
  notes: ({ project, directory }) => [
    "Restart Codex.",
    ...(project ? [`Do not commit ${directory}: it now names files of this machine.`] : []),
  ],
  events: { ...LIFECYCLE_EVENTS, ...TOOL_EVENTS },
  tools: { shell: ["Bash"], edit: ["apply_patch"] },
  adjustFields: (fields, payload) => ({ ...fields, cwd: payload.workspace_cwd ?? fields.cwd }),
  parseEdits: ({ command }) => parsePatch(command),
  // The host treats "ask" as a failed hook, and applies the patch.
  getPermissions: () => ({ decisions: ["deny"] }),

  delivery: runInShell({
    hasSandbox: true,
    // The margin is for the text that a code-mode script adds around the output.
    limit: () => Math.floor(getLimitChars() * 0.9),
    shownUnaided: (chars) => Math.min(chars, getLimitChars()),
    commandIn(script) {
      const callId = process.env.CODEX_TOOL_CALL_ID ?? "";
      const sources = findCallSources(resolveConfigDirectory(CONFIG), callId);
      callLimitTokens = parseMaxOutputTokens(sources);
      const mayBeParsed = isCodeModeCall(callId) && !(sources.length > 0 && sources.every(printsOutputOnly));
      return mayBeParsed ? undefined : extractCommand(script);
    },
    getEffects: (type, payload) => getLaunchEffects(type, payload.session_id ?? "", resolveConfigDirectory(CONFIG)),
    shellSample: buildShellSample,
    fallback: {
      parseResult,
      // This replaces the result, including the host's status line, and the turn continues.
      formatResult: (output, { transcript_path, tool_use_id }) => ({
        continue: false,
        stopReason: `Process exited with code ${findExitCode(transcript_path, tool_use_id)}\nOutput:\n${output}`,
      }),
    },
  }),
  mcp: {
    toolPattern: "mcp__.+",
    parseResult: parseMcpResult,
    formatResult: (stopReason) => ({ continue: false, stopReason }),
  },

  transcripts: {
    ...turnReaders,
    directory: "sessions",
    glob: "**/rollout-*.jsonl",
    shellCalls: () => (row) => {
      const item = row.payload?.type === "item_completed" ? row.payload.item : undefined;
      if (item?.type !== "CommandExecution") return [];
      const { id, command, aggregated_output: output = "", exit_code: exitCode } = item;
      const shownChars = output.length > MAX_CHARS.transcript ? MAX_CHARS.output : undefined;
      return [{ id, command: command.at(-1) ?? "", output, exitCode, shownChars }];
    },
    usage: ({ type, payload }) =>
      type === "token_usage_record" && payload?.usage
        ? { id: payload.response_id, input: payload.usage.input_tokens, output: payload.usage.output_tokens }
        : undefined,
  },
});

function buildSetup(input: SetupInput): Setup {
  const [path, configFile] = [join(input.directory, "hooks.json"), join(input.directory, "config.toml")];
  // The host allows three seconds at the end of a session, and warns about a longer timeout.
  const registrations = input.registrations.map((each) =>
    each.event === "SessionEnd" ? { ...each, timeoutSeconds: 3 } : each,
  );
  const entries = buildHookGroups({ ...input, registrations }, { hasStatusMessage: true, windowsShell: "powershell" });
  const userDirectory = resolveConfigDirectory(CONFIG, input);
  const configFiles = [join(userDirectory, "config.toml"), configFile];
  const usesShell = input.features.includes("compact") && process.platform !== "win32";
  const shellFiles = usesShell ? buildShellFiles(input, configFile, userDirectory) : [];
  return {
    files: [{ kind: "hooks", path, at: ["hooks"], entries, manager: "codex-hooks" }, ...shellFiles],
    siblings: [configFile],
    warnings: [...findHookWarnings(entries, configFiles), ...(usesShell ? findShellWarnings(configFiles) : [])],
  };
}

function getLimitChars(): number {
  if (configuredLimitChars === undefined) {
    const files = [resolveConfigDirectory(CONFIG), CONFIG.directory].map((directory) => join(directory, "config.toml"));
    const tokenCount = findSetting(files, "tool_output_token_limit");
    configuredLimitChars = typeof tokenCount === "number" ? tokenCount * CHARS_PER_TOKEN : MAX_CHARS.output;
  }
  return Math.min(configuredLimitChars, callLimitTokens * CHARS_PER_TOKEN);
}

/** A script's call cannot be replaced, and output that the host has cut has no original to save. */
function parseResult({ tool_response: output, tool_use_id: id, transcript_path }: Payload): ShellResult | undefined {
  if (typeof output !== "string") throw new UnrecognizedFormatError("tool_response of Bash is not a string");
  if (isCodeModeCall(id) || output.startsWith("Warning: truncated")) return undefined;
  const exitCode = findExitCode(transcript_path, id);
  return exitCode === undefined ? undefined : { output, exitCode, limitChars: MAX_CHARS.replacement };
}

/** The host sends `structuredContent` in place of the text. It runs no hook for an error. */
function parseMcpResult({
  tool_response: response,
  tool_use_id: id,
}: Payload): ReturnType<McpFormat<Payload>["parseResult"]> {
  const { content, structuredContent } = (response ?? {}) as {
    content?: { text?: string }[];
    structuredContent?: unknown;
  };
  if (isCodeModeCall(id) || !Array.isArray(content) || content.some((block) => typeof block.text !== "string"))
    return undefined;
  const output = structuredContent ? JSON.stringify(structuredContent) : content.map((block) => block.text).join("\n");
  const shownChars = getLimitChars() * MCP_LIMIT_FACTOR;
  const limitChars = Math.min(MAX_CHARS.replacement, getLimitChars());
  return output.length > shownChars ? { output, limitChars, shownChars } : undefined;
}
