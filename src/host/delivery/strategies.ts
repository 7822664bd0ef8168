// The ways in which compacted output reaches the model. Any family can use any of them.

import type { Compaction, EventType, FileEffect, HookCall, Host, ShellResult } from "../contract/index.ts";

/** How a host's hook reads a finished shell call and replaces its output. */
export interface ResultFormat<Payload> {
  /** Returns undefined if the output of this call cannot be replaced. */
  parseResult(payload: Payload): ShellResult | undefined;
  /** Returns the reply that shows the model `output`. It must restate the exit code if the host's own is lost. */
  formatResult(output: string, payload: Payload): unknown;
  /** Returns the payload fields of a call that printed `output`, for `pith doctor`. */
  buildSample?(output: string): Partial<Payload>;
}

export interface Delivery<Payload> extends Partial<ResultFormat<Payload>>, Pick<Host, "shellSample"> {
  compaction: Compaction;
  /** The events at which compaction needs the hook. */
  eventTypes: EventType[];
  formatCommand?(command: string, payload: Payload): unknown;
  /** Returns the file changes that compaction needs at an event. */
  getEffects?(type: EventType | undefined, payload: Payload, call: HookCall): FileEffect[];
}

interface ReplaceResultOptions<Payload> extends ResultFormat<Payload>, Pick<Delivery<Payload>, "getEffects"> {
  /** The characters of output that the host shows uncut, or a function that reads them from its settings. */
  maxChars: number | (() => number);
  /** The lines that the host shows, if it limits those too. */
  maxLines?: number;
  /** The characters that the host shows of a longer output. Default: `maxChars`. */
  previewChars?: number;
  /** See `Compaction.optIn`. */
  optIn?: string;
}

/** The `after` route: a hook replaces the result of a finished call. */
export function replaceResult<Payload>(options: ReplaceResultOptions<Payload>): Delivery<Payload> {
  const { maxChars, maxLines = Number.POSITIVE_INFINITY, previewChars, optIn, ...format } = options;
  let limitChars: number | undefined;
  const limit = (): number => (limitChars ??= typeof maxChars === "number" ? maxChars : maxChars());
  const shownUnaided: Compaction["shownUnaided"] = (charCount, _exitCode, lineCount) =>
    Math.min(
      charCount > limit() ? Math.min(previewChars ?? charCount, limit()) : charCount,
      charCount * Math.min(1, maxLines / lineCount),
    );
  return {
    ...format,
    compaction: { route: "after", optIn, limit, shownUnaided },
    eventTypes: ["post-tool"],
  };
}

interface InShellOptions<Payload>
  extends Required<Pick<Compaction, "limit" | "shownUnaided" | "commandIn">>,
    Required<Pick<Delivery<Payload>, "shellSample" | "getEffects">> {
  /** Compacts in a hook the calls that the shell did not delegate. */
  fallback?: ResultFormat<Payload>;
  /** Commands may run in a sandbox, whose statistics a hook collects at the end of the session. */
  hasSandbox?: boolean;
}

/** The `in-shell` route: after the host's permission check, its shell delegates the command to `pith shell`. */
export function runInShell<Payload>(options: InShellOptions<Payload>): Delivery<Payload> {
  const { limit, shownUnaided, commandIn, shellSample, getEffects, fallback, hasSandbox } = options;
  const eventTypes: EventType[] = ["session-start"];
  if (hasSandbox) eventTypes.push("session-end");
  if (fallback) eventTypes.push("post-tool");
  return {
    ...fallback,
    compaction: { route: "in-shell", limit, shownUnaided, commandIn },
    eventTypes,
    shellSample,
    getEffects: (...args) => (process.platform === "win32" ? [] : getEffects(...args)),
    parseResult(payload) {
      const result = fallback?.parseResult(payload);
      return result && { ...result, fallback: true };
    },
  };
}

interface RewriteOptions<Payload> extends Required<Pick<Delivery<Payload>, "formatCommand">> {
  /** How a rewritten command affects the host's permission rules. */
  optIn: string;
}

/** The `rewrite` route: a hook wraps a proposed command in `pith wrap`. */
export function rewriteCommand<Payload>({ optIn, formatCommand }: RewriteOptions<Payload>): Delivery<Payload> {
  return { compaction: { route: "rewrite", optIn }, eventTypes: ["pre-tool"], formatCommand, buildSample: () => ({}) };
}
