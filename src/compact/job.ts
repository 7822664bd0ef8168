import type { Host } from "../host/contract/index.ts";
import type { RuleEngine } from "../reduce/index.ts";
import { createRuleEngine } from "../rules/engine.ts";
import { loadRules } from "../rules/load.ts";
import type { Rule } from "../rules/types.ts";
import { loadSettings } from "../settings/load.ts";
import type { Command } from "../source/command.ts";
import { createShellSource, createToolSource, type Source } from "../source/source.ts";
import { OriginalFile, type OriginalWriter } from "../store/original.ts";
import compactSettings, { isRawRequested } from "./settings.ts";

export interface JobOptions {
  command: string | string[];
  /** The tool that produced the output. Default: a shell. `command` is ignored for any other tool. */
  toolName?: string;
  cwd: string;
  host?: Host;
  /** The characters that the host would have shown without pith, if it has reported them. */
  shownChars?: number;
  /** The host's limit for this call, if it differs from `host.compaction.limit`. */
  limitChars?: number;
  /** Called for each invalid setting or rule, none of which stops the command. */
  onProblem(problem: string): void;
  /** When the call is recorded in the statistics. Default: never. */
  statsMode?: "always" | "if-changed";
  /** The integration that the statistics credit, as in tokenjuice's `--source`. */
  statsSource?: string;
  /** Set when the output must stay unchanged whatever the command is: the reason. */
  rawReason?: string;
  /** Save the original even if nothing is cut. */
  store?: boolean;
  noOmit?: boolean;
  classifier?: string;
  budget?: number;
  maxCaptureBytes?: number;
  /** Replaces the custom rules that apply in `cwd`. */
  rules?: Rule[];
}

/** Everything that is decided about a command's output before it arrives. */
export interface Job
  extends Pick<JobOptions, "host" | "shownChars" | "statsMode" | "statsSource" | "store" | "noOmit"> {
  source: Source;
  budget: number;
  /** Returns the smaller of `budget` and the host's limit. `exitCode` is undefined while the command runs. */
  getBudget(exitCode: number | undefined): number;
  createRuleEngine(command: Command): RuleEngine;
  createOriginal(): OriginalWriter;
}

export function createJob(options: JobOptions): Job {
  return createJobFactory(options)(options.command);
}

/** Loads the settings once, for any number of commands. */
export function createJobFactory(options: Omit<JobOptions, "command">): (command: JobOptions["command"]) => Job {
  const { cwd, onProblem, classifier, toolName, host, limitChars } = options;
  const { values, problems } = loadSettings(compactSettings, cwd);
  problems.forEach(onProblem);
  const rawReason = options.rawReason ?? (isRawRequested() ? "PITH_RAW is set" : undefined);
  const limits = { ...values, maxCaptureBytes: options.maxCaptureBytes ?? values.maxCaptureBytes };
  const budget = options.budget ?? values.budget;
  // An adapter may read the host's settings files to compute its limit.
  const hostLimits = new Map<number | undefined, number>();
  const getHostLimit = (exitCode: number | undefined): number =>
    hostLimits.getOrInsertComputed(exitCode, () => host?.compaction.limit?.(exitCode) ?? Number.POSITIVE_INFINITY);
  return (commandLine) => {
    const source = toolName
      ? createToolSource(toolName, commandLine, rawReason, cwd)
      : createShellSource(commandLine, rawReason, cwd);
    let { rules } = options;
    return {
      ...options,
      source,
      budget,
      getBudget: (exitCode) => Math.min(budget, limitChars ?? getHostLimit(exitCode)),
      createRuleEngine(command) {
        if (!rules) {
          const loaded = loadRules(cwd, source.command);
          loaded.problems.forEach(onProblem);
          rules = loaded.rules;
        }
        return createRuleEngine(command, rules, classifier);
      },
      createOriginal: () => new OriginalFile(limits),
    };
  };
}
