import { printWarning, STDOUT, writeAll } from "../system/io.ts";
import { Compaction } from "./compaction.ts";
import { createDeferredPresenter } from "./deferred-presenter.ts";
import { createJob, type Job, type JobOptions } from "./job.ts";
import type { Presenter } from "./presenter.ts";
import { copyOriginal, createCharCounter, createReport, describeTrace } from "./report.ts";

export interface PresentOptions {
  job: JobOptions;
  format?: string;
  trace?: boolean;
  /** With `job.store`: a directory that gets a copy of the original. */
  storeDirectory?: string;
  tee?: boolean;
  keepFailures?: boolean;
}

/** Returns one presenter for each of a command's streams. */
export function createPresenters(options: PresentOptions, fds: number[]): Presenter[] {
  const { format, tee, keepFailures } = options;
  const createPresenter = (job: Job, fd: number): Presenter =>
    format === "json" ? createJsonPresenter(job, options) : createTextPresenter(job, fd, options);
  const job = createJob(options.job);
  if (!tee && !keepFailures) return fds.map((fd) => createPresenter(job, fd));
  return fds.map((fd) =>
    createDeferredPresenter(fd, {
      tee,
      keepFailures,
      present(chunks, exitCode, isRaw) {
        const presenter = createPresenter(
          isRaw ? createJob({ ...options.job, rawReason: "the command failed" }) : job,
          fd,
        );
        for (const chunk of chunks) presenter.push(chunk);
        presenter.end(exitCode);
      },
    }),
  );
}

/** Prints the compacted text on `fd`, and the trace on stderr. */
function createTextPresenter(
  job: Job,
  fd: number,
  { trace: includesTrace, storeDirectory }: PresentOptions,
): Presenter {
  const compaction = new Compaction(job, (bytes) => writeAll(fd, bytes));
  // An empty stderr is not a second call: it gets no trace, no original and no statistics record.
  let isUsed = fd === STDOUT;
  return {
    get hasPendingOutput() {
      return compaction.pendingBytes > 0;
    },
    push(chunk) {
      isUsed = true;
      compaction.push(chunk);
    },
    flush: (isForced) => compaction.flush(isForced),
    keepAlive: () => compaction.keepAlive(),
    end(exitCode) {
      if (!isUsed) return;
      const outcome = copyOriginal(job, compaction.end(exitCode), storeDirectory);
      if (includesTrace) describeTrace(job, outcome).forEach(printWarning);
      else if (job.store && !outcome.isChanged) {
        printWarning(outcome.original ? `saved as ${outcome.original.path}` : `not saved: ${outcome.leftAlone}`);
      }
    },
  };
}

/** Prints one JSON report at the end. */
function createJsonPresenter(job: Job, { trace: includesTrace = false, storeDirectory }: PresentOptions): Presenter {
  const shown: Uint8Array[] = [];
  const compaction = new Compaction(job, (bytes) => shown.push(Buffer.from(bytes)));
  const rawChars = createCharCounter();
  return {
    hasPendingOutput: false,
    push(chunk) {
      rawChars.add(chunk);
      compaction.push(chunk);
    },
    flush() {},
    keepAlive: () => compaction.keepAlive(),
    end(exitCode) {
      const outcome = {
        ...copyOriginal(job, compaction.end(exitCode), storeDirectory),
        text: Buffer.concat(shown).toString(),
      };
      writeAll(
        STDOUT,
        `${JSON.stringify({ ...createReport(job, outcome, rawChars.total(), includesTrace), exitCode })}\n`,
      );
    },
  };
}
