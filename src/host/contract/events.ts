/** A host's payload in neutral form. Features see nothing else of a host. */
export type HostEvent = EventContext & EventBody;

export interface EventContext {
  /** The conversation's id. */
  session: string;
  cwd: string;
  /** Milliseconds since the epoch. */
  time: number;
  /** The file that the host records this conversation in. */
  transcript?: string;
}

export type EventBody =
  | { type: "session-start" }
  | { type: "session-end" }
  /** Only for a real prompt: an adapter drops the notices and continuations that its host sends the same way. */
  | { type: "turn-start"; prompt?: string }
  | { type: "turn-end"; tokens?: Tokens }
  | ({ type: "pre-tool" } & ProposedCall)
  | ({ type: "post-tool" } & FinishedCall);

export type EventType = EventBody["type"];
export type EventOf<Type extends EventType> = Extract<HostEvent, { type: Type }>;

export interface ProposedCall {
  callId?: string;
  /** `folder` is where it runs, if the call says so. It may be relative to the event's `cwd`. */
  shell?: { command: string; folder?: string };
  edits?: Edit[];
  /** The decisions that the host would honour for this call, as it is running now. Default: none. */
  decisions?: Decision["kind"][];
  /** The host's permission mode applies edits without asking. */
  autoAccepted?: boolean;
}

export interface FinishedCall {
  callId?: string;
  /** Without `result` when the host cannot have this call's output replaced. */
  shell?: { command: string; result?: ShellResult };
  edits?: Edit[];
  /** Only for a result that the host can have replaced. */
  mcp?: McpResult;
  /** Why the adapter could not parse the result: the message of an `UnrecognizedFormatError`. */
  unrecognized?: string;
}

export interface McpResult {
  toolName: string;
  /** The result's text, or the file that the host spilled all of it to. */
  output: string | { file: string };
  /** The characters that the host shows uncut. A result within this limit stays unchanged. */
  limitChars: number;
  /** How many characters the model would get without pith. Default: `limitChars`. */
  shownChars?: number;
}

export interface ShellResult {
  /** The command's output without the host's own framing, or the file that the host spilled all of it to. */
  output: string | { file: string };
  exitCode?: number;
  /** Only when the host has cut the output already: how many characters the model would get without pith. */
  shownChars?: number;
  /** The host's limit for a replacement of this output, if that differs from `compaction.limit`. */
  limitChars?: number;
  /** The in-shell route may have seen this call already, so it counts only if this hook shortens it. */
  fallback?: boolean;
}

/** A path may be relative to the event's `cwd`. */
export type Edit =
  | { kind: "write"; path: string; content: string }
  | {
      kind: "replace";
      path: string;
      replacements: { from: string; to: string; all?: boolean }[];
      /** Each `from` is sought in the file as it was. Default: in the result of the replacement before it. */
      simultaneous?: boolean;
    }
  /** `*** Begin Patch` text. */
  | { kind: "patch"; text: string };

export interface Tokens {
  /** Cached input included. */
  input: number;
  output: number;
}

/** The combined result of the features for one event. */
export interface HookResult {
  /** The text for the model in place of the shell output. */
  output?: string;
  /** The command to run in place of the proposed one. Only after `install --rewrite`. */
  command?: string;
  decision?: Decision;
}

/** `allow` comes only from a key that the user pressed in the Neovim review. */
export interface Decision {
  kind: "ask" | "allow" | "deny";
  reason: string;
}
