import { resolve } from "pathe";
import type { Cut } from "../reduce/index.ts";
import { fs } from "../system/fs.ts";
import type { Outcome } from "./compaction.ts";
import type { Job } from "./job.ts";

/** The machine-readable result, in the shape that tokenjuice's users already parse. */
export interface Report {
  inlineText: string;
  /** `inlineText` without the closing line, if the output was changed. */
  previewText?: string;
  /** Always empty: pith computes no counts of its own, and keeps the tool's summary lines. */
  facts: Record<string, number>;
  /** `authoritative` is true if lines were omitted. */
  compaction: { authoritative: boolean; kinds: string[] };
  stats: { rawChars: number; reducedChars: number; ratio: number };
  classification: { family: string; confidence: number; matchedReducer: string; matchedVia?: string };
  rawRef?: { id: string; path: string; storage: "file" };
  trace?: Trace;
}

export interface Trace {
  normalizedCommand: string;
  normalizedArgv: string[];
  matchedReducer: string;
  family: string;
  matchedRules: string[];
  leftAlone?: string;
  /** The range of each marker, and the passes that omitted its lines. */
  cuts: Cut[];
}

export function createReport(
  job: Job,
  outcome: Outcome & { text: string },
  rawChars: number,
  includesTrace: boolean,
): Report {
  const trace = createTrace(job, outcome);
  const reducedChars = outcome.text.length;
  return {
    inlineText: outcome.text,
    previewText: outcome.isChanged ? outcome.text.replace(/\n?\[pith: [^\n]*\]\n$/, "") : undefined,
    facts: {},
    compaction: { authoritative: outcome.cuts.length > 0, kinds: [...new Set(outcome.cuts.map(getCompactionKind))] },
    stats: { rawChars, reducedChars, ratio: rawChars === 0 ? 1 : reducedChars / rawChars },
    classification: {
      family: outcome.family,
      confidence: outcome.confidence,
      matchedReducer: trace.matchedReducer,
      matchedVia: outcome.rules.length > 0 ? getMatchSource(trace) : undefined,
    },
    rawRef: outcome.original && { ...outcome.original, storage: "file" },
    trace: includesTrace ? trace : undefined,
  };
}

/** Returns the nearest of tokenjuice's kinds. */
function getCompactionKind({ passNames }: Cut): string {
  return passNames.some((name) => name.startsWith("fit-")) ? "middle-truncation" : "rule-line-filter";
}

/** Returns whether the matched program is the command's first word, is inside `sh -c`, or follows a prefix. */
function getMatchSource({ normalizedCommand, normalizedArgv }: Trace): string {
  const [firstWord = ""] = normalizedCommand.trimStart().split(/\s/, 1);
  if (firstWord === normalizedArgv[0]) return "original";
  return /(^|\/)(ba|z|da)?sh$/.test(firstWord) ? "shell-body" : "effective";
}

/** With `job.store`, copies the original into `directory`, where it does not expire. */
export function copyOriginal<Result extends Outcome>(job: Job, outcome: Result, directory: string | undefined): Result {
  const { original } = outcome;
  if (!directory || !job.store || !original) return outcome;
  const path = resolve(directory, `${original.id}.txt`);
  fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
  fs.copyFileSync(original.path, path, fs.constants.COPYFILE_EXCL);
  return { ...outcome, original: { id: original.id, path } };
}

/** Returns the lines that `--trace` prints. */
export function describeTrace(job: Job, outcome: Outcome): string[] {
  return [
    `command: ${job.source.command.text || "not given"}`,
    `rules: ${outcome.rules.join(", ") || "none"} (family ${outcome.family})`,
    outcome.isChanged ? "compacted" : `left alone: ${outcome.leftAlone}`,
    ...outcome.cuts.map(({ first, last, passNames }) => `cut lines ${first}-${last}: ${passNames.join(", ")}`),
    ...(outcome.original ? [`original: ${outcome.original.path}`] : []),
  ];
}

/** Counts characters as `String.length` does, across chunks. */
export function createCharCounter(): { add(chunk: Uint8Array): void; total(): number } {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let chars = 0;
  return {
    add(chunk) {
      chars += decoder.decode(chunk, { stream: true }).length;
    },
    total: () => chars + decoder.decode().length,
  };
}

function createTrace({ source: { command } }: Job, outcome: Outcome): Trace {
  return {
    normalizedCommand: command.text,
    normalizedArgv: command.argv,
    matchedReducer: outcome.rules[0] ?? "generic",
    family: outcome.family,
    matchedRules: outcome.rules,
    leftAlone: outcome.leftAlone,
    cuts: outcome.cuts,
  };
}
