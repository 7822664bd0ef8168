// Runs inside Cline. Translates a model request's history for pruning.

import { buildCall } from "../../src/host/families/extension-pruning.ts";
import type { EditableMessage } from "../../src/host/families/extension-stub-store.ts";
import type { PruneCall } from "../../src/host/families/extension-types.ts";
import { listCommands, SHELL } from "./commands.ts";

export interface HistoryMessage {
  role: string;
  content: Part[];
  createdAt: number;
  modelInfo?: { id: string };
}

interface Part {
  type: string;
  text?: string;
  toolCallId: string;
  toolName: string;
  input?: unknown;
  output?: unknown;
  isError?: boolean;
}

/** The result for one command, file, query or URL of a call. */
interface Entry {
  query?: string;
  result?: unknown;
  error?: string;
  success?: boolean;
}

const TOOL_NAMES = new Map([
  ["read_files", "read"],
  ["search_codebase", "grep"],
  ["fetch_web_content", "fetch"],
  ["editor", "edit"],
  ["apply_patch", "edit"],
]);

/** Returns the messages for `pith prune-json`. Replacing a result changes `history`, and then calls `onChange`. */
export function toEditableMessages(history: HistoryMessage[], onChange: () => void): EditableMessage[] {
  return history.flatMap(({ role, content }) => {
    const results = content.filter(({ type }) => type === "tool-result").map((part) => toToolMessage(part, onChange));
    if (role === "tool") return results;
    const calls = content.filter(({ type }) => type === "tool-call").map(toPruneCall);
    return [{ role, text: content.flatMap(({ text }) => text ?? []).join("\n"), calls }];
  });
}

function toPruneCall({ toolCallId, toolName, input }: Part): PruneCall {
  if (toolName === SHELL) return buildCall(toolCallId, "exec", { command: listCommands(input).join("\n") });
  const files = (input as { files?: unknown[] } | undefined)?.files;
  const args = Array.isArray(files) && files.length === 1 && typeof files[0] === "object" ? files[0] : input;
  return buildCall(toolCallId, toolName.includes("__") ? "mcp" : TOOL_NAMES.get(toolName), args);
}

function toToolMessage(part: Part, onChange: () => void): EditableMessage {
  const { toolCallId: id, output, isError } = part;
  const entries = [output].flat() as (Entry | undefined)[];
  const isText = entries.every((entry) => typeof entry?.result === "string");
  const formatEntry = ({ query, result, error }: Entry): string =>
    `${entries.length > 1 ? `${query}\n` : ""}${result || (error ?? "")}`;
  const json = typeof output === "string" ? output : (JSON.stringify(output) ?? "");
  const failure = entries.find((entry) => entry?.success === false);
  return {
    role: "tool",
    id,
    text: isText ? (entries as Entry[]).map(formatEntry).join("\n") : json,
    exitCode: failure || isError ? Number(/exited with code (\d+)$/.exec(failure?.error ?? "")?.[1] ?? 1) : 0,
    // A stub's original holds only text.
    protected: !isText && /"type":"(image|audio|media|file|resource)"/.test(json),
    replace(text) {
      part.output = text;
      onChange();
    },
  };
}
