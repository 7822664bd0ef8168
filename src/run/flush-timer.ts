/** Output is flushed after this pause, and output too small to cut is held no longer than this. */
const IDLE_MS = 250;
/** Continuous output is flushed after this time. */
const MAX_HOLD_MS = 1000;
/** Continuous output of more than this waits for the heartbeat, since each flush would delay the command noticeably. */
const HIGH_VOLUME_BYTES = 32 * 1024 * 1024;
/** A pause is a stall if it exceeds both this and `STALL_RATIO` times the command's recent pauses. */
const MIN_STALL_MS = 700;
const STALL_RATIO = 2;
const RECENT_PAUSE_COUNT = 4;
/** Pending noise is reported after this time, which grows by `HEARTBEAT_GROWTH` with each report. */
const INITIAL_HEARTBEAT_MS = 4000;
const HEARTBEAT_GROWTH = 1.5;
/** Less output than this is never cut. */
const SMALL_OUTPUT_BYTES = 1000;

/** `normal` shows anything but mere noise. `forced` also shows a count of the noise, and its latest line. */
export type FlushMode = "normal" | "forced";

/** Decides when a running command's pending output is shown. All times are in milliseconds. */
export class FlushTimer {
  private readonly recentPauses: number[] = [];
  private heartbeatMs = INITIAL_HEARTBEAT_MS;
  private totalBytes = 0;
  private unexaminedBytes = 0;
  private lastOutputTime?: number;
  /** When the oldest output that no flush has examined arrived. */
  private unexaminedSince?: number;
  /** When the oldest output that is not shown yet arrived. */
  private pendingSince?: number;
  private isSignalled = false;

  recordOutput(byteCount: number, now: number): void {
    const pause = now - (this.lastOutputTime ?? now);
    if (pause >= IDLE_MS && this.recentPauses.push(pause) > RECENT_PAUSE_COUNT) this.recentPauses.shift();
    this.totalBytes += byteCount;
    this.unexaminedBytes = byteCount + (this.unexaminedSince === undefined ? 0 : this.unexaminedBytes);
    this.lastOutputTime = now;
    this.unexaminedSince ??= now;
    this.pendingSince ??= now;
  }

  /** SIGKILL may follow a signal, so the next flush is forced and immediate. */
  recordSignal(): void {
    this.isSignalled = true;
  }

  /** Returns the flush that is due, if any, and counts it as done. */
  takeDueFlush(hasPendingOutput: boolean, now: number): FlushMode | undefined {
    if (!hasPendingOutput) {
      this.pendingSince = this.unexaminedSince = undefined;
      return undefined;
    }
    const idleMs = now - (this.lastOutputTime ?? now);
    const isHeartbeatDue = now - (this.pendingSince ?? now) >= this.heartbeatMs;
    const isStalled = idleMs >= Math.max(MIN_STALL_MS, STALL_RATIO * Math.max(...this.recentPauses));
    if (this.isSignalled || isHeartbeatDue || isStalled) {
      if (isHeartbeatDue) this.heartbeatMs *= HEARTBEAT_GROWTH;
      this.pendingSince = this.unexaminedSince = undefined;
      return "forced";
    }
    if (this.unexaminedSince === undefined) return undefined;
    const holdMs = this.totalBytes < SMALL_OUTPUT_BYTES ? IDLE_MS : MAX_HOLD_MS;
    const isHeld = now - this.unexaminedSince < holdMs || this.unexaminedBytes > HIGH_VOLUME_BYTES;
    if (idleMs < IDLE_MS && isHeld) return undefined;
    this.unexaminedSince = undefined;
    return "normal";
  }
}
