import type { Host } from "../host/contract/index.ts";
import { loadSettings } from "../settings/load.ts";
import type { Command } from "../source/command.ts";
import { logFault } from "../store/faults.ts";
import { estimateShownTokens } from "./baseline.ts";
import { type StatsRecord, VERSION } from "./format.ts";
import { appendRecord } from "./log.ts";
import { getKnownProgramName } from "./programs.ts";
import statsSettings from "./settings.ts";
import { SizeEstimator } from "./tokens.ts";

/** Counts one stream of a command's output. */
export interface StreamCounter {
  /** Every chunk of the command's output, in order. */
  countInput(chunk: Uint8Array): void;
  /** Every chunk that pith passes on, markers included. */
  countOutput(chunk: Uint8Array): void;
  /** Stores the counts. Never throws. */
  record(outcome: StreamResult): void;
}

interface StreamResult {
  rule?: string;
  /** The program whose output was cut, if that is known. */
  program?: string;
  exitCode?: number;
  /** Given when the output was changed. */
  originalId?: string;
}

/** A host cuts stdout and stderr as one text, so a command's streams share their counts and make one record. */
interface Call {
  inputEstimator: SizeEstimator;
  outputEstimator: SizeEstimator;
  /** The streams that have had output and have not ended. */
  open: Set<StreamCounter>;
  ended: StreamResult[];
}

const MAX_NAME_CHARS = 100;
const MAX_ORIGINALS = 20;
const calls = new WeakMap<Command, Call>();

/** `shownChars` is how much the host would have shown, where it has said so. Without a host, `sourceName` labels the record. */
export function createStreamCounter(
  command: Command,
  host?: Host,
  shownChars?: number,
  sourceName = "",
): StreamCounter {
  const call = calls.get(command) ?? {
    inputEstimator: new SizeEstimator(),
    outputEstimator: new SizeEstimator(),
    open: new Set(),
    ended: [],
  };
  calls.set(command, call);
  const counter: StreamCounter = {
    countInput(chunk) {
      call.open.add(counter);
      call.inputEstimator.add(chunk);
    },
    countOutput: (chunk) => call.outputEstimator.add(chunk),
    record(outcome) {
      if (!call.open.delete(counter)) return;
      call.ended.push(outcome);
      if (call.open.size > 0 || call.inputEstimator.bytes === 0) return;
      try {
        if (loadSettings(statsSettings).values.enabled)
          appendRecord(createRecord(call, command, host?.name ?? sourceName, host, shownChars));
      } catch (error) {
        logFault("stats", error);
      }
    },
  };
  return counter;
}

function createRecord(
  { inputEstimator, outputEstimator, ended }: Call,
  command: Command,
  hostName: string,
  host?: Host,
  shownChars?: number,
): StatsRecord {
  const saved = ended.flatMap(({ originalId }) => originalId ?? []);
  const {
    rule = "",
    exitCode,
    program = command.argv[0],
  } = ended.find(({ originalId }) => originalId) ?? ended[0] ?? {};
  const size = inputEstimator.getSize();
  const baselineTokens = estimateShownTokens(size, host, exitCode, shownChars);
  const kind = command.readsOriginal ? "read" : saved.length > 0 ? "cut" : "kept";
  return [
    VERSION,
    Date.now(),
    kind,
    hostName.slice(0, MAX_NAME_CHARS),
    rule.slice(0, MAX_NAME_CHARS),
    getKnownProgramName(program) ?? "",
    size.tokens,
    // Without pith there would have been no original to read.
    kind === "read" ? 0 : baselineTokens,
    kind === "cut" ? estimateShownTokens(outputEstimator.getSize(), host, exitCode) : baselineTokens,
    ...(kind === "read" ? findOriginalIds(command.text) : saved).map((id) => Number(id.replace(/\D/, ""))),
  ];
}

/** Finds each as an id, or as the end of a path. */
function findOriginalIds(text: string): string[] {
  return [...new Set(text.match(/\b\d{6}[-/]\d{6}\b/g))].slice(0, MAX_ORIGINALS);
}
