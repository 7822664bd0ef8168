// The part of the mod API that mod.ts uses, and its side of the `prune-json` protocol.

export interface ToolResult {
  tool_use_id: string;
  text: string;
  isError: boolean;
}

/** One row of the transcript. With its `handle` the host keeps it whole, and without one builds it from these fields. */
export interface Row {
  role: "user" | "assistant";
  text: string;
  toolUses: unknown[];
  toolResults?: ToolResult[];
  handle?: string;
}

export interface ApiBlock {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: string | ApiBlock[];
}

export interface ApiMessage {
  role: string;
  content: ApiBlock[];
}

export interface Engine {
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    model(): Promise<string>;
    messages(): Promise<Row[]>;
    messages(options: { as: "api"; agentId?: string }): Promise<ApiMessage[]>;
    compact(): Promise<unknown>;
  };
  fs: { exists(path: string): Promise<boolean> };
  process: {
    run(argv: string[], options: { stdin: string; timeoutMs: number; env: object }): Promise<{ stdout: string }>;
  };
}

export interface ModEvents {
  "session.start": { isInteractive?: boolean };
  "session.compact": { trigger: string; agentId?: string; messages: Row[] };
  "turn.complete": { agentId?: string };
}

export type Subscribe = <Name extends keyof ModEvents>(
  name: Name,
  hook: ($: Engine, event: ModEvents[Name], next: (event: ModEvents[Name]) => Promise<unknown>) => unknown,
) => void;

export interface PruneMessage {
  role: string;
  text: string;
  calls?: { id?: string; toolName: string; command?: unknown; args: unknown }[];
  id?: string;
  exitCode?: number;
  protected?: boolean;
}

export interface PruneReply {
  replacements: { id: string; text: string }[];
  freedChars: number;
  dropThinking?: boolean;
}

/** The values that `pith install` writes at the top of the mod. */
export interface ModInstallation {
  binary: string;
  host: string;
  /** The file that `pith install` wrote. The host may run a copy of it. */
  scriptPath: string;
  prunesBetweenTurns: boolean;
  /** The names for `pith prune-json`, by the host's name. */
  toolNames: Record<string, string | undefined>;
}
