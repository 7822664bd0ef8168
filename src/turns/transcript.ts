import type { Tokens, Transcripts } from "../host/contract/index.ts";
import { readRows } from "../transcripts/rows.ts";
import { getPromptChecksum, summarizePrompt } from "./secrets.ts";
import type { Turn } from "./transition.ts";

/** Called at listing time, not by the hook: hosts write a turn's rows after its events, and a prompt may be secret. */
export function readPromptAndTokens(
  turn: Turn,
  turns: Turn[],
  transcripts: Transcripts | undefined,
): { prompt?: string; tokens?: Tokens } {
  const requests = new Map<string | number, Tokens>();
  const prompts: string[] = [];
  if (transcripts?.usage || transcripts?.prompt) {
    readTurnRows(turn, turns, (row) => {
      const usage = transcripts.usage?.(row);
      if (usage) requests.set(usage.id ?? requests.size, usage);
      const prompt = turn.promptChecksum === undefined ? undefined : transcripts.prompt?.(row);
      if (prompt) prompts.push(summarizePrompt(prompt));
    });
  }
  const sum = (kind: keyof Tokens): number => requests.values().reduce((total, usage) => total + usage[kind], 0);
  // Hosts also record injected context as the user's, and may reformat a prompt.
  const recordedPrompt = prompts.find((text) => getPromptChecksum(text) === turn.promptChecksum) ?? prompts[0];
  return {
    // An earlier version masked fewer patterns.
    prompt: turn.prompt ? summarizePrompt(turn.prompt) : recordedPrompt,
    tokens: turn.tokens ?? (requests.size > 0 ? { input: sum("input"), output: sum("output") } : undefined),
  };
}

/** Passes `onRow` the rows from the start of `turn` to the start of the next of `turns` in the same file. */
export function readTurnRows(turn: Turn, turns: Turn[], onRow: (row: unknown) => void): void {
  if (!turn.transcript) return;
  const { file, from } = turn.transcript;
  const next = turns.find(({ number, transcript }) => number > turn.number && transcript?.file === file);
  const to = Math.min(turn.transcript.to ?? Infinity, next?.transcript?.from ?? Infinity);
  try {
    readRows(file, onRow, { from, to });
  } catch {
    // Hosts delete their old transcripts.
  }
}
