import type { ConversationReader, RecordedMessage, ToolInput } from "pith";
import type { Result } from "./results.ts";
import { TOOL_NAMES } from "./tool-names.ts";

/** A tool part has `callID` and `tool` in version 1, and `id` and `name` in version 2. */
interface Part {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  callID?: string;
  tool?: string;
  state?: Result & { input?: ToolInput; error?: unknown };
}

/** A message of version 2, or a message of version 1 with one of its parts. */
interface Row {
  session: string;
  id: string;
  role: string;
  data: { text?: string; summary?: unknown; content?: Part[]; modelID?: string; model?: { id?: string } };
  part?: Part;
}

export const conversation: ConversationReader<Row> = {
  query: `SELECT json_object('session', message.session_id, 'id', message.id, 'role', message.data ->> 'role',
    'data', json(message.data), 'part', json(part.data)) FROM message JOIN part ON part.message_id = message.id
  WHERE json_valid(message.data) AND json_valid(part.data) ORDER BY message.session_id, message.time_created, message.id, part.id;
SELECT json_object('session', session_id, 'id', id, 'role', type, 'data', json(data)) FROM session_message
  WHERE json_valid(data) ORDER BY session_id, seq`,
  parseRow: (row) => parseMessages(row).map((message) => ({ ...message, conversationId: row.session })),
};

function parseMessages({ id: responseId, role, data, part }: Row): RecordedMessage[] {
  if (role === "compaction" || part?.type === "compaction") {
    return [{ role: "compaction" }, { role: "user", text: typeof data.summary === "string" ? data.summary : "" }];
  }
  if (role === "user") return [{ role, text: part?.text ?? data.text ?? "" }];
  if (role !== "assistant") return [];
  const response = { role, responseId, model: data.modelID ?? data.model?.id } as const;
  return (part ? [part] : (data.content ?? [])).flatMap((each): RecordedMessage[] => {
    if (each.type === "text") return [{ ...response, text: each.text }];
    if (each.type !== "tool" || !each.state) return [];
    const { input, output, content = [], error, metadata } = each.state;
    const id = each.callID ?? each.id ?? "";
    const text = output ?? content.flatMap((block) => block.text ?? []).join("\n");
    return [
      { ...response, calls: [{ id, toolName: TOOL_NAMES.get(each.tool ?? each.name ?? ""), args: input }] },
      { role: "tool", id, text, exitCode: error ? 1 : (metadata?.exit ?? undefined) },
    ];
  });
}
