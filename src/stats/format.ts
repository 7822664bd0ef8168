export const VERSION = 1;

/**
 * One stored command: a newline, then a JSON array. The leading newline keeps a truncated record from corrupting the
 * next, and a truncated array never parses.
 */
export type StatsRecord = [
  version: typeof VERSION,
  /** Since the epoch. */
  milliseconds: number,
  /** Whether pith passed the output on, shortened it, or it was a read of saved originals. */
  kind: "kept" | "cut" | "read",
  /** This and the next two are empty when there is none, or it is not known. */
  host: string,
  rule: string,
  program: string,
  /** Tokens that the command printed. */
  printed: number,
  /** Tokens that the model would have got without pith. */
  tokensIn: number,
  /** Tokens that it got. */
  tokensOut: number,
  /** The digits of the ids of the originals that were saved, or read. */
  ...originals: number[],
];

export const FIRST_ORIGINAL_INDEX = 9;

export function encodeRecord(record: StatsRecord): string {
  return `\n${JSON.stringify(record)}`;
}

/** The last moment that a date can hold, less a margin for time zones. */
const MAX_TIME = 8e15;

export function isStatsRecord(value: unknown): value is StatsRecord {
  return (
    Array.isArray(value) &&
    value[0] === VERSION &&
    isCount(value[1]) &&
    value[1] < MAX_TIME &&
    (value[2] === "kept" || value[2] === "cut" || value[2] === "read") &&
    typeof value[3] === "string" &&
    typeof value[4] === "string" &&
    typeof value[5] === "string" &&
    isCount(value[6]) &&
    isCount(value[7]) &&
    isCount(value[8])
  );
}

export function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
