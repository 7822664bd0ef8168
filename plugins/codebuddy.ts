import {
  buildSettingsSetup,
  type ClaudeStylePayload,
  type ConfigLocation,
  defineClaudeStyleHost,
  dirname,
  formatHookOutput,
  join,
  replaceResult,
  resolveSpillFile,
  type Setup,
  type SetupInput,
  type ShellResult,
  UnrecognizedFormatError,
} from "pith";
import { extractMcpText, getMcpSpillChars, MCP_TOOL_PATTERN, parseMcpSpillNotice } from "./claude-code/mcp.ts";
import { DISABLE_ALL_HOOKS, type DisablingSetting, findDisablingSettings, parseLimit } from "./claude-code/settings.ts";
import { conversation } from "./codebuddy/conversation.ts";
import { buildMarketplace } from "./codebuddy/marketplace.ts";

interface Payload extends ClaudeStylePayload {
  agent_id?: string;
  is_internal_continuation?: boolean;
  tool_response?: Response;
}

interface Response {
  exitCode?: number | null;
  signal?: string | null;
  interrupted?: boolean;
  sandboxDenied?: boolean;
  error?: string;
  stdout?: string;
  stderr?: string;
  stdout_bytes?: number;
  stderr_bytes?: number;
}

interface Row {
  type: string;
  id?: string;
  role?: string;
  content?: { text?: string }[];
  name?: string;
  callId: string;
  arguments: string;
  output?: { text?: string };
  message?: { usage?: { input_tokens: number; output_tokens: number } };
  providerData?: { messageId?: string; toolResult?: { rawResponse?: Response } };
}

const SHELLS = ["Bash", "PowerShell"];
const SPILL_NOTICE = "<persisted-output>\nOutput too large";
/** The range of BASH_MAX_OUTPUT_LENGTH. */
const OUTPUT_CHARS = { default: 30_000, max: 150_000 };
const DEFAULT_MCP_TOKENS = 20_000;
const CONFIG: ConfigLocation = { directory: ".codebuddy", environmentVariable: "CODEBUDDY_CONFIG_DIR" };
const DISABLING_SETTINGS: DisablingSetting[] = [
  DISABLE_ALL_HOOKS,
  { key: ["env", "CBC_ENABLE_FUNCTION_HOOKS"], pattern: /^0$/, feature: "prune", consequence: "nothing is pruned" },
  { key: ["env", "CBC_MODS_ALLOW_PROCESS"], pattern: /^0$/, feature: "prune", consequence: "nothing is pruned" },
];

export default defineClaudeStyleHost<Payload, Row>({
  name: "codebuddy",
  displayName: "CodeBuddy Code",
  tested: "2.192.0",
  programs: ["codebuddy"],
  config: CONFIG,
  canPrune: true,
  buildSetup,
  notes: ["Restart CodeBuddy: it reads hooks once, at its start."],
  tools: { shell: SHELLS, edit: ["Edit", "Write"] },
  editHabits: ["deletion-takes-line-break", "mixed-ends-become-lf", "write-keeps-bom", "write-keeps-crlf"],
  adjustFields: (fields, payload) => (payload.is_internal_continuation && !fields.tool ? undefined : fields),
  getPermissions: ({ permission_mode: mode }) => ({
    decisions: mode === "plan" ? ["deny"] : ["ask", "allow", "deny"],
    autoAccepted: mode === "acceptEdits" || mode === "bypassPermissions",
  }),

  delivery: replaceResult({
    maxChars: () => Math.min(parseLimit(process.env.BASH_MAX_OUTPUT_LENGTH) ?? OUTPUT_CHARS.default, OUTPUT_CHARS.max),
    previewChars: 2300,
    parseResult,
    formatResult(output, { tool_response: response }) {
      // The text replaces the host's status lines too. The spill file of a failure starts with the same lines.
      const status = `Exit Code: ${response?.exitCode}${response?.signal ? `\nSignal: ${response.signal}` : ""}`;
      const updatedToolOutput = output.startsWith(`${status}\n`) ? output : `${output}\n${status}`;
      return formatHookOutput("PostToolUse", { updatedToolOutput });
    },
    buildSample: (stdout) => ({ tool_response: { exitCode: 0, stdout, stderr: "" } }),
  }),

  mcp: {
    toolPattern: MCP_TOOL_PATTERN,
    parseResult(payload) {
      const text = payload.hook_event_name === "PostToolUse" && extractMcpText(payload.tool_response);
      return text
        ? parseMcpSpillNotice(text, getSpillDirectory(payload), getMcpSpillChars(DEFAULT_MCP_TOKENS))
        : undefined;
    },
    formatResult: (updatedToolOutput) => formatHookOutput("PostToolUse", { updatedToolOutput }),
  },

  transcripts: {
    conversation,
    prompt: ({ role, content }) => (role === "user" ? content?.at(-1)?.text : undefined),
    directory: "projects",
    glob: "**/*.jsonl",
    shellCalls() {
      const commands = new Map<string, string>();
      return ({ type, id, name = "", callId, ...row }) => {
        if (type === "function_call" && SHELLS.includes(name)) commands.set(callId, JSON.parse(row.arguments).command);
        const command = type === "function_call_result" ? commands.get(callId) : undefined;
        if (command === undefined) return [];
        commands.delete(callId);
        const exitCode = row.providerData?.toolResult?.rawResponse?.exitCode;
        if (typeof exitCode !== "number") return [];
        const text = row.output?.text ?? "";
        const output = text
          .replace(/^(Command: .*\n)?Stdout: (\(empty\))?/, "")
          .replace(/\nStderr: (\(empty\))?/, "")
          .replace(/\nExit Code: .*(\nSignal: .*)?(\nWall Time: .*)?$/, "");
        return [{ id, command, output, exitCode, shownChars: text.includes(SPILL_NOTICE) ? text.length : undefined }];
      };
    },
    usage({ id, message, providerData }) {
      const usage = message?.usage;
      return usage && { id: providerData?.messageId ?? id, input: usage.input_tokens, output: usage.output_tokens };
    },
  },
});

function buildSetup(input: SetupInput): Setup {
  const setup = buildSettingsSetup(input, { hasLocalFile: true, allowsComments: true });
  const { files, members } = buildMarketplace(input);
  return {
    ...setup,
    files: [...setup.files.map((file) => ({ ...file, members })), ...files],
    warnings: findDisablingSettings(DISABLING_SETTINGS, CONFIG, input),
  };
}

function parseResult(payload: Payload): ShellResult | undefined {
  if (payload.hook_event_name !== "PostToolUse") return undefined;
  const response = payload.tool_response ?? {};
  const { stdout, stderr = "", exitCode, interrupted, sandboxDenied, stdout_bytes = 0, stderr_bytes = 0 } = response;
  // For a call that it stopped or denied, the host adds advice that a replacement would drop.
  if (exitCode === null || interrupted || sandboxDenied || payload.tool_input?.run_in_background) return undefined;
  if (typeof stdout !== "string" || typeof exitCode !== "number") {
    if (response.error) return undefined;
    throw new UnrecognizedFormatError("a shell tool_response has no stdout or no exitCode");
  }
  // A command that merely prints the notice has no more bytes than are shown.
  const isCut = stdout.startsWith(SPILL_NOTICE) && stdout_bytes + stderr_bytes > Buffer.byteLength(stdout + stderr);
  if (!isCut) return { output: stdout + (stderr && /[^\n]$/.test(stdout) ? "\n" : "") + stderr, exitCode };
  const spillPath = /^<persisted-output>\n.*? Full output saved to: (.*)/.exec(stdout)?.[1];
  const output = resolveSpillFile(spillPath, getSpillDirectory(payload), /\.txt$/);
  return output && { output, exitCode, shownChars: stdout.length };
}

function getSpillDirectory({ transcript_path, session_id, agent_id }: Payload): string {
  const transcript = transcript_path ?? "";
  // In a subagent, `transcript_path` names a file that does not exist.
  if (agent_id) return join(dirname(transcript), session_id, "subagents", agent_id, "tool-results");
  return join(transcript.replace(/\.jsonl$/, ""), "tool-results");
}
