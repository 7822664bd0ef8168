/** How to read whole conversations from a host's transcripts, so that `pith discover` can replay pruning. */
export interface ConversationReader<Row = unknown> {
  /** For a SQLite file, the query whose one column is a row's JSON, ordered by conversation and time. */
  query?: string;
  /** The host can be pruned only between turns. */
  atPromptsOnly?: boolean;
  /** Returns the messages in one row. Throws on a malformed row. */
  parseRow(row: Row): RecordedMessage[];
}

export type RecordedMessage = {
  /** Where one file holds several conversations: a change of this value starts the next one. */
  conversationId?: string;
} & (
  | { role: "user"; text: string }
  /** The messages of one model response share `responseId`, even with results between them. */
  | { role: "assistant"; responseId?: string; model?: string; text?: string; calls?: RecordedToolCall[] }
  | { role: "tool"; id: string; text: string; exitCode?: number }
  /** The host summarised the history, so the earlier messages left the context. */
  | { role: "compaction" }
);

export interface RecordedToolCall {
  id: string;
  /** As in `pith prune-json`. Default: `other`. */
  toolName?: "exec" | "read" | "grep" | "glob" | "edit" | "fetch" | "mcp";
  /** A shell command is in `args.command`. */
  args?: Record<string, unknown>;
}
