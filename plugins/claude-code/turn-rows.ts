// Reads the transcript for `pith turns`. The host sends no event when the user rejects a tool call or presses Esc.

import type { TurnActivity } from "pith";

interface Row {
  type?: string;
  timestamp?: string;
  isSidechain?: boolean;
  toolDenialBeforeRun?: boolean;
  message?: { content?: string | Block[] };
  /** A prompt that was typed while a turn was running. */
  attachment?: { type?: string; prompt?: string | Block[] };
}

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: { file_path?: string };
  tool_use_id?: string;
}

const INTERRUPT_PREFIX = "[Request interrupted by user";
const READ_ONLY_TOOLS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "AskUserQuestion", "TodoWrite"];

export const turnReaders = { prompt: parsePrompt, activity: parseActivity };

function parsePrompt(row: unknown): string | undefined {
  const { type, message, attachment } = row as Row;
  if (attachment?.type === "queued_command") return getText(attachment.prompt);
  const text = type === "user" ? getText(message?.content) : undefined;
  if (text?.startsWith(INTERRUPT_PREFIX)) return undefined;
  const command = text?.match(/<command-name>(.*)<\/command-name>/)?.[1];
  return command ? `${command} ${text?.match(/<command-args>(.*)<\/command-args>/s)?.[1] ?? ""}` : text;
}

function parseActivity(row: unknown): TurnActivity[] {
  const { type, timestamp = "", isSidechain, toolDenialBeforeRun: wasDenied, message } = row as Row;
  if (isSidechain) return [];
  const time = Date.parse(timestamp);
  const blocks = Array.isArray(message?.content) ? message.content : [];
  if (type === "assistant") {
    return [{ type: "response", time }, ...blocks.filter((block) => block.type === "tool_use").map(parseCall)];
  }
  if (type !== "user") return [];
  if (getText(message?.content)?.startsWith(INTERRUPT_PREFIX)) return [{ type: "interrupt", time }];
  return blocks.flatMap(({ tool_use_id: id }) => (id ? { type: "result", id, time, wasDenied } : []));
}

function parseCall({ id = "", name = "", input }: Block): TurnActivity {
  if (READ_ONLY_TOOLS.includes(name)) return { type: "call", id, paths: [] };
  const path = name === "Edit" || name === "Write" ? input?.file_path : undefined;
  return { type: "call", id, paths: path ? [path] : undefined };
}

/** The last text block: an IDE puts its context before the prompt. */
function getText(content: string | Block[] | undefined): string | undefined {
  return typeof content === "string" ? content : content?.findLast(({ type }) => type === "text")?.text;
}
