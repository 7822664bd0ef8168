// The adapter of OpenCode and of its forks.

import {
  defineInProcessHost,
  type Host,
  PREVIEW_ONLY_EVENT,
  parsePatch,
  parseReplacement,
  parseWrite,
  type RecordedCall,
  replaceResult,
  type ToolInput,
} from "pith";
import { conversation } from "./conversation.ts";
import source from "./extension.ts" with { type: "text" };
import { parseMcpResult, parseShellResult, type Result, splitShellResult } from "./results.ts";
import sessionsSource from "./sessions.ts" with { type: "text" };
import {
  DEFAULT_LIMITS,
  type Distribution,
  findWarnings,
  getConfigLocation,
  getDataDirectory,
  readOutputLimits,
} from "./settings.ts";
import toolNamesSource from "./tool-names.ts" with { type: "text" };
import version1Source from "./version-1.ts" with { type: "text" };
import version2Source from "./version-2.ts" with { type: "text" };

/** The two arguments of a hook in version 1. The extension adds `session`, `cwd` and `tokens`. */
interface Payload {
  cwd?: string;
  input?: { tool?: string; callID?: string; args?: ToolInput };
  output?: Result & { args?: ToolInput; parts?: { text?: string; synthetic?: boolean }[] };
}

/** A tool part. Version 1 has `callID` and `state.time`, and version 2 has `id` and `time`. */
interface Row {
  callID?: string;
  id?: string;
  time?: { created: number };
  state: Result & { status: string; input: { command?: string }; time?: { start: number } };
}

/** One statement for the tables of each major version. */
const SHELL_CALL_QUERY = `SELECT data FROM part WHERE json_valid(data) AND json_extract(data, '$.tool') = 'bash';
SELECT value FROM session_message, json_each(iif(json_valid(data), data, '{}'), '$.content')
  WHERE session_message.type = 'assistant' AND json_extract(value, '$.name') = 'shell'`;

export function defineOpenCodeHost(distribution: Distribution): Host<Payload> {
  const { name, displayName, tested, alsoTested } = distribution;
  return defineInProcessHost<Payload, Row>({
    name,
    displayName,
    tested,
    alsoTested,
    programs: [name],
    config: getConfigLocation(name),
    extension: {
      source,
      modules: [toolNamesSource, sessionsSource, version1Source, version2Source],
      directories: ["plugins", "plugin"],
    },
    canPrune: true,
    findWarnings: (input) => findWarnings(distribution, input),
    notes: [`Restart ${displayName} to load the plugin.`],
    events: {
      "session.created": "session-start",
      "chat.message": "turn-start",
      "session.idle": "turn-end",
      dispose: "session-end",
      "tool.execute.before": "pre-tool",
      "tool.execute.after": "post-tool",
      "tool.execute.error": PREVIEW_ONLY_EVENT,
    },
    tools: { shell: ["bash", "shell"], edit: ["edit", "write", "apply_patch", "patch"] },
    editHabits: ["write-keeps-bom", "patch-rewrites-context", "replace-all-expands-dollars"],
    fieldNames: { session: "session", cwd: "cwd", tokens: "tokens" },
    adjustFields(fields, { input, output }) {
      if (fields.event !== "chat.message") {
        const args = input?.args ?? output?.args;
        return { ...fields, tool: input?.tool, callId: input?.callID, input: args && normalizeEdit(input?.tool, args) };
      }
      const userParts = output?.parts?.filter((part) => !part.synthetic) ?? [];
      const prompt = userParts.flatMap((part) => part.text ?? []).join("\n");
      // `opencode run` puts quotes around a prompt of several words.
      return userParts.length > 0 ? { ...fields, prompt: prompt.replace(/^"([^"]*)"$/, "$1") } : undefined;
    },
    parseEdits: ({ path, filePath = path, oldString, newString, content, replaceAll, patchText }) =>
      parsePatch(patchText) ??
      // An empty `oldString` writes the whole file.
      parseWrite(filePath, oldString === "" ? newString : content) ??
      parseReplacement(filePath, oldString, newString, replaceAll),
    getPermissions: () => ({ decisions: ["deny"] }),

    delivery: replaceResult({
      maxChars: DEFAULT_LIMITS.maxBytes,
      maxLines: DEFAULT_LIMITS.maxLines,
      parseResult({ output, cwd }) {
        const result = output && parseShellResult(output, getDataDirectory(name));
        return result && { ...result, limitChars: readOutputLimits(distribution, cwd).maxBytes };
      },
      formatResult: (text, { output = {} }) => ({ output: text + splitShellResult(output).suffix }),
      buildSample: (output) => ({
        input: { tool: "bash", args: { command: "make" } },
        output: { output, metadata: { exit: 0 } },
      }),
    }),
    mcp: {
      // An MCP tool is named `SERVER_TOOL`. In version 2 the model calls it from a script, through `execute`.
      toolPattern: "execute|(?!apply_patch$).+_.+",
      parseResult({ input, output, cwd }) {
        // In version 1, the id of a script's call ends with its number. The script must get the exact result.
        if (!output || /\/\d+$/.test(input?.callID ?? "")) return undefined;
        return parseMcpResult(output, readOutputLimits(distribution, cwd));
      },
      formatResult: (output) => ({ output }),
    },

    transcripts: {
      directory: (environment) => getDataDirectory(name, environment),
      glob: `${name}*.db`,
      query: SHELL_CALL_QUERY,
      shellCalls: () => parseShellCall,
      conversation,
    },
  });
}

/** `editHabits` cannot differ by major version, so this rewrites the arguments for the two habits that do. */
function normalizeEdit(tool: string | undefined, args: ToolInput): ToolInput {
  const { patchText, path, newString, replaceAll } = args;
  // Version 1 ignores the end marker.
  if (tool === "apply_patch" && typeof patchText === "string") {
    return { patchText: patchText.replace(/^\*{3} End of File\r?\n/gm, "") };
  }
  // Version 2, which has `path` for `filePath`, expands no `$` patterns.
  const isLiteral = path !== undefined && replaceAll === true && typeof newString === "string";
  return isLiteral ? { ...args, newString: newString.split("$").join("$$") } : args;
}

function parseShellCall({ callID, id, time, state }: Row): RecordedCall[] {
  if (state.status !== "completed") return [];
  const { text, shownChars } = splitShellResult(state);
  return [
    {
      id: `${callID ?? id} ${state.time?.start ?? time?.created}`,
      command: state.input.command ?? "",
      output: text,
      exitCode: state.metadata?.exit ?? undefined,
      shownChars,
    },
  ];
}
