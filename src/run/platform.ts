import type { Subprocess } from "bun";

/** Receives the bytes of one of the command's streams. Returns false once they have no reader. */
export type Receiver = (chunk: Uint8Array) => boolean;

export interface RunningCommand {
  child: Subprocess;
  /** Feeds the receivers until the command has exited, and calls `onTick` many times a second. */
  readOutput(onTick: () => void): Promise<void>;
  /** Hands the pipes that background processes still hold to another reader, after pith's last line. */
  detachPipes(): void;
}

/** The operating system's part of running a command. */
export interface Platform {
  /**
   * Starts the command with pith's stdin and environment, and passes signals on. With no receiver it writes to pith's
   * own stdout and stderr; with one, both go there in order; with two, they stay apart.
   */
  startCommand(argv: string[], receivers: Receiver[], onSignal: () => void): RunningCommand;
  /** Exits with the command's status or signal. */
  exitWithChildStatus(child: Subprocess): never;
}
