import { isRecord } from "../system/validation.ts";
import type { Message, ToolCall } from "./protocol.ts";

/** A tool result with the call that produced it. */
export interface ToolResult {
  message: Message;
  call: ToolCall;
  text: string;
  /** The number of the model request that made the call, from 1. */
  requestNumber: number;
  /** The characters of the history before this result. */
  offset: number;
  /** Another call has the same id, so a replacement could not address this result. */
  isAmbiguous: boolean;
}

export interface History {
  results: ToolResult[];
  requestCount: number;
  /** The requests that precede the user's latest prompt. */
  earlierTurnRequestCount: number;
  /** The characters of every `text`, which is what a caller compares with `nextCheckChars`. */
  textChars: number;
  /** `textChars` plus the arguments of the calls. */
  totalChars: number;
  /** The characters that the last request sent, and so those that the prompt cache holds. */
  cachedChars: number;
}

export function indexHistory(messages: Message[]): History {
  const history: History = {
    results: [],
    requestCount: 0,
    earlierTurnRequestCount: 0,
    textChars: 0,
    totalChars: 0,
    cachedChars: 0,
  };
  const calls = new Map<unknown, ToolCall>();
  const resultsById = new Map<unknown, ToolResult>();
  let previousRole = "";
  for (const message of messages) {
    const { role, id } = message;
    const text = message.text ?? "";
    if (role === "user") history.earlierTurnRequestCount = history.requestCount;
    if (role === "assistant" && previousRole !== role) {
      history.requestCount++;
      history.cachedChars = history.totalChars;
    }
    previousRole = role;
    const call = role === "tool" ? calls.get(id) : undefined;
    if (call) {
      const namesake = resultsById.get(id);
      if (namesake) namesake.isAmbiguous = true;
      const { requestCount: requestNumber, totalChars: offset } = history;
      const result = { message, call, text, requestNumber, offset, isAmbiguous: namesake !== undefined };
      history.results.push(result);
      resultsById.set(id, result);
    }
    history.textChars += text.length;
    history.totalChars += text.length;
    for (const each of message.calls ?? []) {
      calls.set(each.id, each);
      history.totalChars += getArgumentText(each).length;
    }
  }
  return history;
}

/** Returns the command, or else the values of the arguments, one for each line. */
export function getArgumentText({ command, args }: ToolCall): string {
  return command || joinValues(args);
}

function joinValues(value: unknown): string {
  if (!isRecord(value) && !Array.isArray(value)) return String(value ?? "");
  let text = "";
  for (const each of Object.values(value)) text += `${joinValues(each)}\n`;
  return text;
}
