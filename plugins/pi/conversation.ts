import type { ConversationReader } from "pith";
import { getToolName } from "./tool-names.ts";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  arguments?: Record<string, unknown>;
}

interface Row {
  type?: string;
  id?: string;
  summary?: string;
  message?: { role: string; model?: string; content?: string | Block[]; toolCallId?: string; isError?: boolean };
}

export const conversation: ConversationReader<Row> = {
  parseRow({ type, id: responseId, summary = "", message }) {
    if (type === "compaction") return [{ role: "compaction" }, { role: "user", text: summary }];
    if (!message) return [];
    const { role, model, content = [], toolCallId = "", isError } = message;
    const blocks: Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const text = blocks.flatMap((block) => block.text ?? []).join("\n");
    if (role === "user") return [{ role, text }];
    if (role === "toolResult") return [{ role: "tool", id: toolCallId, text, exitCode: Number(isError === true) }];
    if (role !== "assistant") return [];
    const calls = blocks
      .filter((block) => block.type === "toolCall")
      .map(({ id = "", name = "", arguments: args }) => ({
        id,
        toolName: getToolName(name),
        args,
      }));
    return [{ role, responseId, model, text, calls }];
  },
};
