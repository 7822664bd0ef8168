/** Receives a command's output and prints the result. */
export interface Presenter {
  readonly hasPendingOutput: boolean;
  push(chunk: Uint8Array): void;
  flush(isForced: boolean): void;
  keepAlive(): void;
  end(exitCode?: number): void;
}
