import type { EventType, HookResult, HostEvent } from "./events.ts";
import type { EditHabit } from "./habits.ts";
import type { Feature, HostEnvironment, Setup, SetupContext } from "./setup.ts";
import type { Transcripts } from "./transcripts.ts";

/** Incremented when a change to this contract breaks existing plugins. */
export const CONTRACT_VERSION = 1;

/** Describes a coding agent. The core does the installing, diagnosing and compacting. */
export interface Host<Payload = unknown> {
  /** The plugin file's name, without its extension. */
  name: string;
  displayName: string;
  /** The `CONTRACT_VERSION` that the plugin was written for. Default: 1. */
  contractVersion?: number;
  /** The version of the real program that the tests drive. Absent for an untested host. */
  tested?: string;
  /** The tested versions of its other major releases. */
  alsoTested?: string[];
  /** The host is present if one of these programs is on PATH, or one of these directories exists. */
  detect(environment: HostEnvironment): { programs?: string[]; folders?: string[] };
  /** The host has no user-level configuration, so `--project` is implied. */
  projectOnly?: boolean;
  events: EventType[];
  features: Feature[];
  compaction: Compaction;
  /**
   * Returns the entries that make the host call pith for `context.features`. With all features it must list every file
   * that it ever uses. It may read files, and writes none.
   */
  setup(context: SetupContext): Setup;
  /** Returns undefined for a payload that is irrelevant, or that another host sent. */
  read(payload: Payload, call: HookCall): HostEvent | undefined;
  /**
   * Returns the value that the hook prints as JSON, or undefined. It runs for every payload, including one that `read`
   * ignored. It writes no files: `attachEffects` requests that.
   */
  reply(result: HookResult, payload: Payload, call: HookCall): unknown;
  /**
   * A finished shell call that printed `output`, which `pith doctor` sends through the installed hook. On the rewrite
   * route, a shell call that is about to run.
   */
  sample?(output: string, cwd: string): { event?: string; payload: Payload };
  /** In-shell route: how the host would have bash run `command` once set up, which `pith doctor` tries out. */
  shellSample?(command: string, context: SetupContext): { script: string; env?: Record<string, string> };
  /** How the effect of its edit tools differs from their literal arguments. */
  editHabits?: EditHabit[];
  transcripts?: Transcripts;
}

export interface Compaction {
  route: "after" | "in-shell" | "rewrite" | "instructions";
  /** What compacting costs the user on this host. If given, compaction stays off until asked for by name. */
  optIn?: string;
  /** The characters of output that reach the model uncut. An unknown exit code gets the lower limit. */
  limit?(exitCode: number | undefined): number;
  /** How many characters of an output of this size the model gets without pith: the baseline of `pith stats`. */
  shownUnaided?(chars: number, exitCode: number | undefined, lines: number): number;
  /** In-shell route: the agent's command inside the host's script, or undefined for a script of another shape. */
  commandIn?(script: string): string | undefined;
}

/** How the hook was called: `pith hook <host> [event] [--with feature,…]`. */
export interface HookCall {
  /** For hosts whose payloads do not name their event. */
  event?: string;
  features: Feature[];
  /** The path by which hosts call this pith. */
  binary: string;
}

/** Does nothing at run time; it is here so that a plugin's types are checked and inferred. */
export function defineHost<Payload>(host: Host<Payload>): Host<Payload> {
  return host;
}
