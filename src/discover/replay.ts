import { compactChunks } from "../compact/compaction.ts";
import { createJobFactory, type Job } from "../compact/job.ts";
import { isCompacted } from "../compact/notices.ts";
import type { Host, RecordedCall } from "../host/contract/index.ts";
import { type Explanation, UNCHANGED_REASONS } from "../reduce/index.ts";
import { loadRules } from "../rules/load.ts";
import type { Command } from "../source/command.ts";
import { estimateShownTokens } from "../stats/baseline.ts";
import { estimateSize } from "../stats/tokens.ts";
import { getOriginalPath, PLACEHOLDER_ID } from "../store/layout.ts";
import type { OriginalWriter } from "../store/original.ts";

/**
 * What pith would have done with an output. `deliberate`: it must stay verbatim. `unrecognised`: pith found nothing
 * worth cutting. `partial`: the transcript has only what the host left of it. `compacted`: pith had already run.
 */
export type ReplayStatus = "shortened" | "deliberate" | "unrecognised" | "partial" | "compacted";

export interface ReplayResult extends Explanation {
  command: Command;
  fate: ReplayStatus;
  /** The shortened output, if `fate` is `shortened`. */
  text?: string;
  cuts: [first: number, last: number][];
  /** The tokens of the output, those that the model gets without pith, and those that it gets with pith. */
  printed: number;
  tokensIn: number;
  tokensOut: number;
}

/** `bytes` is for output from a file, which may not be text. */
type Call = RecordedCall & { bytes?: Uint8Array };

export type ReplayCall = (call: Call, host?: Host) => ReplayResult;

/** Loads the rules once. A replay takes the path of a live call, but runs nothing and saves nothing. */
export function createReplayer(onProblem: (problem: string) => void): ReplayCall {
  const cwd = process.cwd();
  const { rules, problems } = loadRules(cwd);
  problems.forEach(onProblem);
  const createJobFor = createJobFactory({ cwd, rules, onProblem });
  return (call, host) => {
    const bytes = call.bytes ?? Buffer.from(call.output);
    return replayCall(
      { ...createJobFor(call.command), host, createOriginal: () => createUnsavedOriginal(bytes) },
      call,
      bytes,
    );
  };
}

function replayCall(job: Job, { output, exitCode, shownChars }: Call, bytes: Uint8Array): ReplayResult {
  const { source, host } = job;
  const size = estimateSize(output);
  const tokensIn = estimateShownTokens(size, host, exitCode, shownChars);
  const unchanged = { command: source.command, printed: size.tokens, tokensIn, tokensOut: tokensIn, cuts: [] };
  if (source.command.readsOriginal || isCompacted(output)) {
    const leftAlone = source.command.verbatimReason ?? "already compacted";
    return { ...unchanged, rules: [], family: "generic", confidence: 0, fate: "compacted", leftAlone };
  }

  const { text, cuts, isChanged, rules, family, confidence, leftAlone } = compactChunks(job, [bytes], exitCode);
  const tokensOut = isChanged ? estimateShownTokens(estimateSize(text), host, exitCode) : tokensIn;
  const ranges = cuts.map(({ first, last }): [number, number] => [first, last]);
  const result = { ...unchanged, rules, family, confidence, leftAlone, cuts: ranges, tokensOut };
  // The missing part could only have added to pith's text, so a loss is certain and a saving is not.
  if (shownChars !== undefined && source.fidelity !== "verbatim")
    return { ...result, fate: "partial", tokensOut: Math.max(tokensIn, tokensOut) };
  if (isChanged) return { ...result, fate: "shortened", text };
  return { ...result, fate: leftAlone === UNCHANGED_REASONS.noSaving ? "unrecognised" : "deliberate" };
}

function createUnsavedOriginal(bytes: Uint8Array): OriginalWriter {
  return {
    id: PLACEHOLDER_ID,
    path: getOriginalPath(PLACEHOLDER_ID),
    byteCount: bytes.length,
    isCapped: false,
    readRange: (start, end) => [bytes.subarray(start, end)],
    append() {},
    markActive() {},
    commit() {},
    discard() {},
  };
}
