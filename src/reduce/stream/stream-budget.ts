/** The share of the budget that a command may use while it runs. The rest is reserved for its final chunk. */
const RUNNING_SHARE = { report: 0.45, data: 0.8 };
/** A failure's report may take the running command up to this share, so that it is shown in one piece. */
const FAILURE_SHARE = 0.65;
const MIN_FINAL_SHARE = { report: 0.25, data: 0.05 };
/** The characters for errors and new lines once the running share is used. */
const RESERVE_CHARS = { initial: 500, refill: 20, forcedRefill: 100, max: 2000, errorsOnly: 400 };

/** A report ends with its verdict. Data has no special ending. */
export type OutputType = keyof typeof RUNNING_SHARE;

/** Divides one budget among the chunks of a slow command. */
export class StreamBudget {
  usedChars = 0;
  private reserveChars = RESERVE_CHARS.initial;

  getRunningChars(budgetChars: number, type: OutputType): number {
    return Math.max(0, Math.floor(budgetChars * RUNNING_SHARE[type]) - this.usedChars);
  }

  getFailureChars(budgetChars: number): number {
    return Math.max(0, Math.floor(budgetChars * FAILURE_SHARE) - this.usedChars);
  }

  /** The final chunk gets its minimum share even if the reserve has exceeded the budget. */
  getFinalChars(budgetChars: number, type: OutputType): number {
    return Math.max(budgetChars - this.usedChars, Math.floor(budgetChars * MIN_FINAL_SHARE[type]));
  }

  getReserveChars(hasErrors: boolean): number {
    return Math.max(0, this.reserveChars - (hasErrors ? 0 : RESERVE_CHARS.errorsOnly));
  }

  /** Records an emitted chunk. The characters beyond `allowedChars` come out of the reserve. */
  recordChunk(charCount: number, allowedChars: number, isForced: boolean, hasErrors = false): void {
    this.usedChars += charCount;
    const floor = hasErrors ? 0 : Math.min(this.reserveChars, RESERVE_CHARS.errorsOnly);
    const remaining = Math.max(floor, this.reserveChars - Math.max(0, charCount - allowedChars));
    this.reserveChars = Math.min(RESERVE_CHARS.max, remaining + RESERVE_CHARS[isForced ? "forcedRefill" : "refill"]);
  }
}
