import type { PresentOptions } from "../compact/present.ts";
import type { Presenter } from "../compact/presenter.ts";
import { logFault } from "../store/faults.ts";
import { getErrorCode, getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { printWarning, STDERR, STDOUT, writeAll } from "../system/io.ts";
import { FlushTimer } from "./flush-timer.ts";
import type { Platform, RunningCommand } from "./platform.ts";
import { isSameFile } from "./redirection.ts";

const KEEP_ALIVE_INTERVAL_MS = 60_000;

/** How a command's output is compacted and printed. */
export interface OutputOptions extends PresentOptions {
  /** The descriptor for each stream. See `Platform.startCommand` for their number. */
  fds: number[];
}

/** Runs the command exactly once, and exits with its status. Without `output`, it inherits pith's own streams. */
export async function runCommand(argv: string[], output?: OutputOptions): Promise<never> {
  const platform = await loadPlatform();
  const timer = new FlushTimer();
  const closedPresenters = new Set<Presenter>();
  let presenters: Presenter[] = [];
  let nextKeepAliveTime = KEEP_ALIVE_INTERVAL_MS;

  /** A presenter throws only when it cannot write, and then receives nothing more. Returns whether it is still open. */
  function callPresenter(presenter: Presenter, task: () => void): boolean {
    if (closedPresenters.has(presenter)) return false;
    try {
      task();
      return true;
    } catch (error) {
      if (getErrorCode(error) !== "EPIPE") printWarning(`cannot write the output: ${getErrorMessage(error)}`);
      closedPresenters.add(presenter);
      return false;
    }
  }

  function handleTick(): void {
    const now = performance.now();
    const hasPendingOutput = (): boolean => presenters.some((presenter) => presenter.hasPendingOutput);
    const mode = timer.takeDueFlush(hasPendingOutput(), now);
    if (mode) for (const presenter of presenters) callPresenter(presenter, () => presenter.flush(mode === "forced"));
    // Restarts the timer before more output can arrive.
    if (mode && !hasPendingOutput()) timer.takeDueFlush(false, now);
    if (now < nextKeepAliveTime) return;
    nextKeepAliveTime = now + KEEP_ALIVE_INTERVAL_MS;
    for (const presenter of presenters) presenter.keepAlive();
  }

  let command: RunningCommand;
  try {
    const receivers = (output?.fds ?? []).map((_, index) => (chunk: Uint8Array) => {
      const presenter = presenters[index] as Presenter;
      timer.recordOutput(chunk.length, performance.now());
      return callPresenter(presenter, () => presenter.push(chunk));
    });
    command = platform.startCommand(argv, receivers, () => timer.recordSignal());
  } catch (error) {
    const isMissing = getErrorCode(error) === "ENOENT";
    printWarning(`${argv[0]}: ${isMissing ? "command not found" : getErrorMessage(error)}`);
    process.exit(isMissing ? 127 : 126);
  }

  if (output) presenters = await loadPresenters(output);
  await command.readOutput(handleTick);
  const exitCode = await command.child.exited;
  for (const presenter of presenters) callPresenter(presenter, () => presenter.end(exitCode));
  command.detachPipes();
  return platform.exitWithChildStatus(command.child);
}

/** Called once the command has started, so that the modules load while it runs. */
async function loadPresenters({ fds, ...options }: OutputOptions): Promise<Presenter[]> {
  try {
    return (await import("../compact/present.ts")).createPresenters(options, fds);
  } catch (error) {
    logFault(options.job.host?.name ?? "wrap", error);
    return fds.map((fd) => ({
      hasPendingOutput: false,
      push: (chunk) => writeAll(fd, chunk),
      flush() {},
      keepAlive() {},
      end() {},
    }));
  }
}

/** Returns only stdout when stderr is the same file, so that the two streams keep their order. */
export function getOutputFds(): number[] {
  return isSameFile(fs.fstatSync(STDOUT), fs.fstatSync(STDERR)) ? [STDOUT] : [STDOUT, STDERR];
}

async function loadPlatform(): Promise<Platform> {
  return process.platform === "win32" ? await import("./windows.ts") : await import("./posix.ts");
}
