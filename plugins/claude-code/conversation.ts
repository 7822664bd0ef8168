import type { ConversationReader, RecordedMessage, RecordedToolCall } from "pith";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: string | { text?: string }[];
  is_error?: boolean;
}

interface Row {
  subtype?: string;
  message?: { role?: string; id?: string; model?: string; content?: string | Block[] };
}

/** Subagents, skills and questions are absent, so never pruned. */
export const TOOL_NAMES: Record<string, RecordedToolCall["toolName"]> = {
  Bash: "exec",
  PowerShell: "exec",
  Read: "read",
  Grep: "grep",
  Glob: "glob",
  Edit: "edit",
  MultiEdit: "edit",
  Write: "edit",
  NotebookEdit: "edit",
  WebFetch: "fetch",
  WebSearch: "fetch",
};

/** CodeBuddy has the same names. */
export function getToolName(name: string): RecordedToolCall["toolName"] {
  return name.startsWith("mcp__") ? "mcp" : TOOL_NAMES[name];
}

export const conversation: ConversationReader<Row> = {
  atPromptsOnly: true,
  parseRow({ subtype, message }) {
    if (subtype === "compact_boundary") return [{ role: "compaction" }];
    const { role, id: responseId, model, content = [] } = message ?? {};
    const blocks: Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    return blocks.flatMap(({ type, text = "", ...block }): RecordedMessage[] => {
      if (type === "text") return [role === "assistant" ? { role, responseId, model, text } : { role: "user", text }];
      if (type === "tool_use") {
        const call = { id: block.id ?? "", toolName: getToolName(block.name ?? ""), args: block.input };
        return [{ role: "assistant", responseId, model, calls: [call] }];
      }
      if (type !== "tool_result") return [];
      const result = Array.isArray(block.content)
        ? block.content.map((part) => part.text ?? "").join("\n")
        : block.content;
      return [
        { role: "tool", id: block.tool_use_id ?? "", text: result ?? "", exitCode: Number(block.is_error === true) },
      ];
    });
  },
};
