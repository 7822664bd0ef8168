import { writeAll } from "../system/io.ts";
import type { Presenter } from "./presenter.ts";

/** Past this size the output is not held any longer, and passes unchanged. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;

interface DeferredOptions {
  /** Print the output as it arrives, and its compacted form after it. */
  tee?: boolean;
  /** Compact only if the command succeeds. */
  keepFailures?: boolean;
  /** Prints `chunks` compacted, or unchanged if `isRaw`. */
  present(chunks: Uint8Array[], exitCode: number | undefined, isRaw: boolean): void;
}

/** Holds the output of `fd` until the command exits, for the flags that depend on the whole run. */
export function createDeferredPresenter(fd: number, { tee, keepFailures, present }: DeferredOptions): Presenter {
  let chunks: Uint8Array[] | undefined = [];
  let byteCount = 0;
  return {
    hasPendingOutput: false,
    push(chunk) {
      byteCount += chunk.length;
      if (chunks && byteCount > MAX_HELD_BYTES) {
        if (!tee) for (const held of chunks) writeAll(fd, held);
        chunks = undefined;
      }
      if (tee || !chunks) writeAll(fd, chunk);
      chunks?.push(Buffer.from(chunk));
    },
    flush() {},
    keepAlive() {},
    end(exitCode) {
      const isRaw = keepFailures === true && exitCode !== 0;
      if (chunks && !(tee && isRaw)) present(chunks, exitCode, isRaw);
    },
  };
}
