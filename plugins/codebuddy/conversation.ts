import type { ConversationReader } from "pith";
import { getToolName } from "../claude-code/conversation.ts";

interface Row {
  type?: string;
  role?: string;
  content?: { text?: string }[];
  name?: string;
  callId?: string;
  arguments?: string;
  output?: { text?: string };
  providerData?: {
    messageId?: string;
    model?: string;
    isCompacted?: boolean;
    isSummary?: boolean;
    toolResult?: { rawResponse?: { exitCode?: number } };
  };
}

export const conversation: ConversationReader<Row> = {
  atPromptsOnly: true,
  parseRow({ type, role, content = [], callId: id = "", providerData = {}, ...row }) {
    const response = { role: "assistant", responseId: providerData.messageId, model: providerData.model } as const;
    if (type === "function_call") {
      return [
        {
          ...response,
          calls: [{ id, toolName: getToolName(row.name ?? ""), args: JSON.parse(row.arguments ?? "{}") }],
        },
      ];
    }
    if (type === "function_call_result") {
      return [
        { role: "tool", id, text: row.output?.text ?? "", exitCode: providerData.toolResult?.rawResponse?.exitCode },
      ];
    }
    if (type !== "message") return [];
    const text = content.map((part) => part.text ?? "").join("\n");
    if (role === "assistant") return [{ ...response, text }];
    const isSummary = providerData.isCompacted || providerData.isSummary;
    return [...(isSummary ? [{ role: "compaction" } as const] : []), { role: "user", text }];
  },
};
