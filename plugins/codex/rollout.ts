// Reads the transcript, which Codex calls a rollout, for what its payloads and environment do not say.

import { fs, join, listOptionalDirectory, readRecentRows } from "pith";

export interface Row {
  type: string;
  payload?: {
    type?: string;
    name?: string;
    call_id?: string;
    input?: string;
    arguments?: string;
    item?: { type: string; id: string; command: string[]; aggregated_output?: string; exit_code?: number };
    response_id?: string;
    usage?: { input_tokens: number; output_tokens: number };
  };
}

export function findExitCode(transcript: string | null | undefined, callId: string | undefined): number | undefined {
  if (!transcript || !callId || !fs.existsSync(transcript)) return undefined;
  const items = readRecentRows<Row>(transcript, callId).map((row) => row.payload?.item);
  return items.findLast((item) => item?.id === callId)?.exit_code;
}

/**
 * Returns what the model sent for the tool call `callId`: its JSON arguments, or in code mode the running scripts.
 * The list is empty if the transcript does not have the call.
 */
export function findCallSources(configDirectory: string, callId: string): string[] {
  const transcript = findTranscript(configDirectory, process.env.CODEX_THREAD_ID ?? "");
  if (!transcript) return [];
  if (!isCodeModeCall(callId))
    return readRecentRows<Row>(transcript, callId).flatMap((row) => row.payload?.arguments ?? []);
  const runningScripts = new Map<string | undefined, string>();
  for (const { payload } of readRecentRows<Row>(transcript, '"custom_tool_call')) {
    if (payload?.type === "custom_tool_call" && payload.name === "exec")
      runningScripts.set(payload.call_id, payload.input ?? "");
    if (payload?.type === "custom_tool_call_output") runningScripts.delete(payload.call_id);
  }
  return [...runningScripts.values()];
}

export function isCodeModeCall(callId: string | undefined): boolean {
  return callId?.startsWith("exec-") ?? false;
}

/** Returns the lowest `max_output_tokens` in `sources`, or infinity. A script may set it for itself and for each command. */
export function parseMaxOutputTokens(sources: string[]): number {
  const matches = sources.join("\n").matchAll(/\bmax_output_tokens["']?\s*:\s*(\d[\d_]*(?:e\d+)?)/g);
  return Math.min(...matches.map(([, digits = ""]) => Number(digits.replaceAll("_", ""))));
}

/** `threadId` begins with the thread's start time, and its transcript is stored under that day in the local time zone. */
function findTranscript(configDirectory: string, threadId: string): string | undefined {
  const startTime = Number.parseInt(threadId.replace("-", "").slice(0, 12), 16);
  for (const dayOffset of Number.isNaN(startTime) ? [] : [0, -1, 1]) {
    const day = new Date(startTime + dayOffset * 86_400_000).toISOString().slice(0, 10);
    const directory = join(configDirectory, "sessions", day.replaceAll("-", "/"));
    const name = listOptionalDirectory(directory).find((file) => file.endsWith(`${threadId}.jsonl`));
    if (name) return join(directory, name);
  }
  return undefined;
}
