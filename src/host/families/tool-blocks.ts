import type { RecordedCall } from "../contract/transcripts.ts";

/** A transcript row that holds a message in the form of Anthropic's API. */
export interface MessageRow {
  message?: { content?: string | Block[] };
}

interface Block {
  type: string;
  id?: string;
  name?: string;
  input?: { command?: unknown };
  tool_use_id?: string;
  content?: string | { text?: string }[];
  is_error?: boolean;
}

type RecordedResult = Omit<RecordedCall, "id" | "command">;

/**
 * Returns `Transcripts.shellCalls` for such rows. `parseResult` receives the text that the model read, and returns
 * undefined if no command ran.
 */
export function createToolBlockParser<Row extends MessageRow>(
  tool: string,
  parseResult: (text: string, isError: boolean, row: Row) => RecordedResult | undefined,
): () => (row: Row) => RecordedCall[] {
  return () => {
    const commands = new Map<string | undefined, string>();
    return (row) =>
      (Array.isArray(row.message?.content) ? row.message.content : []).flatMap((block) => {
        if (block.type === "tool_use" && block.name === tool && typeof block.input?.command === "string") {
          commands.set(block.id, block.input.command);
        }
        const { tool_use_id: id, content = "" } = block;
        const command = commands.get(id);
        if (block.type !== "tool_result" || command === undefined) return [];
        commands.delete(id);
        const text = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
        const recorded = parseResult(text, block.is_error === true, row);
        return recorded ? [{ id, command, ...recorded }] : [];
      });
  };
}
