import type { ConversationReader } from "./conversations.ts";
import type { Tokens } from "./events.ts";
import type { HostEnvironment } from "./setup.ts";

/** How to read what a host recorded. The core opens the files, streams them, and skips truncated rows. */
export interface Transcripts<Row = unknown> {
  /** The directory that holds them, and a glob within it. */
  find(environment: HostEnvironment): { folder: string; glob: string };
  /** For a SQLite file, the query whose one column is a row's JSON. Default: the file is JSON Lines. */
  query?: string;
  /**
   * Returns a parser for one file. The parser receives each row in order, returns the shell calls that the row
   * completes, and throws on a malformed row.
   */
  shellCalls(): (row: Row) => RecordedCall[];
  /** The tokens of the model request that a row reports. Of rows with one `id`, the last counts. */
  usage?(row: Row): (Tokens & { id?: string }) | undefined;
  /** The text of the user's prompt in a row. With this reader, turns store no prompt text. */
  prompt?(row: Row): string | undefined;
  /** What a row says about the progress of its turn. A row with a `call` has a `response` first. */
  activity?(row: Row): TurnActivity[];
  /** Lets `pith discover` replay whole conversations. Its rows may differ from `Row`. */
  conversation?: ConversationReader<never>;
}

/** `time` is in milliseconds since the epoch. */
export type TurnActivity =
  | { type: "response"; time: number }
  /** `paths` are the absolute paths of the only files that the tool can change. Default: any file. */
  | { type: "call"; id: string; paths?: string[] }
  /** `wasDenied`: the tool never ran. */
  | { type: "result"; id: string; time: number; wasDenied?: boolean }
  /** The user stopped the turn. */
  | { type: "interrupt"; time: number };

export interface RecordedCall {
  /** Lets a call that is recorded twice count once. */
  id?: string;
  command: string;
  /** What the model got, without the host's framing. */
  output: string;
  exitCode?: number;
  /** Only when the host cut the output: how many characters the model got. */
  shownChars?: number;
}
