import {
  type ConfigLocation,
  defineHost,
  defineInProcessHost,
  dirname,
  fs,
  join,
  PREVIEW_ONLY_EVENT,
  parsePatch,
  parseWrite,
  replaceResult,
  resolveConfigDirectory,
  type Setup,
  type SetupContext,
  type ShellResult,
  UnrecognizedFormatError,
} from "pith";
import source from "./openclaw/extension.ts" with { type: "text" };

interface Payload {
  /** Only at `tool_result`, the extension's name for the result middleware. */
  result?: {
    content?: { type: string; text?: string }[];
    /** Only `truncated` if the host found the details too large for a middleware. */
    details?: { status?: string; exitCode?: number | null; truncated?: boolean };
  };
}

interface Settings {
  plugins?: { entries?: { pith?: { enabled?: boolean; hooks?: { allowConversationAccess?: boolean } } } };
}

const CONFIG: ConfigLocation = {
  directory: ".openclaw",
  environmentVariable: "OPENCLAW_STATE_DIR",
  expandsTilde: true,
};
/** The host passes a middleware only this many characters of a result, and drops the rest. */
const MIDDLEWARE_CHARS = 100_000;
const TRUNCATION_NOTICE = `\n[OpenClaw kept only ${MIDDLEWARE_CHARS} characters. The end of the output and its exit status are unknown, and the saved file lacks them too.]`;

const host = defineInProcessHost<Payload>({
  name: "openclaw",
  displayName: "OpenClaw",
  tested: "2026.9.6",
  programs: ["openclaw"],
  config: CONFIG,
  extension: { source, directories: ["extensions/pith"] },
  notes: ["Restart OpenClaw's gateway."],
  events: {
    before_agent_run: "turn-start",
    agent_end: "turn-end",
    before_tool_call: "pre-tool",
    tool_result: { type: "post-tool", requires: { preview: [] } },
    after_tool_call: PREVIEW_ONLY_EVENT,
  },
  tools: { shell: ["exec"], edit: ["edit", "write", "apply_patch"] },
  fieldNames: {
    session: "session",
    cwd: "cwd",
    prompt: "prompt",
    tokens: "tokens",
    tool: "tool",
    input: "input",
    callId: "callId",
  },
  parseEdits({ input, path, content, edits }) {
    if (typeof path !== "string") return parsePatch(input);
    if (!Array.isArray(edits)) return parseWrite(path, content);
    const replacements = edits.map(({ oldText, newText }) => ({ from: oldText, to: newText }));
    return [{ kind: "replace", path, replacements, simultaneous: true }];
  },
  getPermissions: () => ({ decisions: ["deny"], autoAccepted: true }),
  delivery: replaceResult({
    optIn:
      "with any result middleware, OpenClaw keeps only the first 100,000 characters of a result, so a longer output loses its end and its exit status",
    // The lowest of the host's limits, less room for the status line. A middleware cannot tell which one applies.
    maxChars: 15_800,
    parseResult,
    formatResult: (output, payload) => ({ output: output + splitResult(payload).suffix }),
    buildSample: (text) => ({
      result: { content: [{ type: "text", text }], details: { status: "completed", exitCode: 0 } },
    }),
  }),
});

export default defineHost<Payload>({ ...host, setup: (context) => addManifest(host.setup(context), context) });

/** A plugin is a directory with `index.js` and a manifest, and the user must enable it. */
function addManifest(setup: Setup, context: SetupContext): Setup {
  const manifest = {
    id: "pith",
    // The hook call marks the file as pith's.
    description: `Calls pith ${context.hookArgs().join(" ")}`,
    activation: { onStartup: true },
    contracts: { agentToolResultMiddleware: ["openclaw"] },
    configSchema: { type: "object", additionalProperties: false },
  };
  const content = `${JSON.stringify(manifest, null, 2)}\n`;
  const files = setup.files.flatMap<Setup["files"][number]>((script) => [
    { ...script, path: join(dirname(script.path), "index.js") },
    { kind: "own", path: join(dirname(script.path), "openclaw.plugin.json"), content },
  ]);
  return { ...setup, files, warnings: findWarnings(context) };
}

function findWarnings(context: SetupContext): string[] {
  const entry = readSettings(context)?.plugins?.entries?.pith;
  const warnings: string[] = [];
  if (entry?.enabled !== true) warnings.push("OpenClaw has not enabled the plugin. Run: openclaw plugins enable pith");
  if (context.features.some((feature) => feature !== "compact") && !entry?.hooks?.allowConversationAccess) {
    warnings.push(
      "OpenClaw does not report turns to the plugin. Run: openclaw config set plugins.entries.pith.hooks.allowConversationAccess true",
    );
  }
  return warnings;
}

function readSettings(context: SetupContext): Settings | undefined {
  const path = context.env.OPENCLAW_CONFIG_PATH || join(resolveConfigDirectory(CONFIG, context), "openclaw.json");
  try {
    return Bun.JSON5.parse(fs.readFileSync(path, "utf8")) as Settings;
  } catch {
    return undefined;
  }
}

function parseResult(payload: Payload): ShellResult | undefined {
  if (!payload.result) return undefined;
  const { content, details } = payload.result;
  if (!Array.isArray(content)) throw new UnrecognizedFormatError("the result of exec has no content array");
  // Other results are the host's own text, about a running command, a timeout or an approval.
  if (content.length !== 1 || (details?.status !== "completed" && !details?.truncated)) return undefined;
  const { text, statusCode } = splitResult(payload);
  return { output: text, exitCode: details.exitCode ?? statusCode };
}

/** Splits a result into the output and the text that must follow a replacement: the status line, or a notice. */
function splitResult({ result }: Payload): { text: string; suffix: string; statusCode?: number } {
  const text = result?.content?.[0]?.text ?? "";
  if (text.length >= MIDDLEWARE_CHARS - 1 && result?.details?.truncated) return { text, suffix: TRUNCATION_NOTICE };
  const status = /\n\n\(Command exited with code (\d+)\)$/.exec(text.slice(-100));
  if (!status) return { text, suffix: "" };
  return { text: text.slice(0, -status[0].length), suffix: status[0], statusCode: Number(status[1]) };
}
