// Reads the rollout for `pith turns`.

import type { TurnActivity } from "pith";

interface Row {
  type?: string;
  timestamp?: string;
  payload?: { type?: string; role?: string; call_id?: string; content?: { text?: string }[] };
}

export const turnReaders = { prompt: parsePrompt, activity: parseActivity };

function parsePrompt(row: unknown): string | undefined {
  const { type, payload } = row as Row;
  const isPrompt = type === "response_item" && payload?.role === "user";
  return isPrompt ? payload.content?.findLast(({ text }) => text !== undefined)?.text : undefined;
}

function parseActivity(row: unknown): TurnActivity[] {
  const { timestamp = "", payload: { type = "", role, call_id: id } = {} } = row as Row;
  const time = Date.parse(timestamp);
  if (type === "turn_aborted") return [{ type: "interrupt", time }];
  if (id && type.endsWith("_call"))
    return [
      { type: "response", time },
      { type: "call", id },
    ];
  if (id && type.endsWith("_call_output")) return [{ type: "result", id, time }];
  return role === "assistant" ? [{ type: "response", time }] : [];
}
