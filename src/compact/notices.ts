// The lines that pith adds after a command's output. The markers within it are the reducer's.

export function formatClosingLine(path: string): string {
  return `[pith: full output in ${path}]`;
}

/** Printed once by a running command, since it may never reach its closing line. */
export function formatRunningLine(path: string): string {
  return `[pith: full output is being saved in ${path}]`;
}

export function formatCaptureLimitLine(path: string, savedBytes: number, totalBytes: number): string {
  return `[pith: capture limit reached, only the first ${savedBytes} of ${totalBytes} bytes are in ${path}]`;
}

export function formatStoppedLine(path: string, savedBytes: number): string {
  return `[pith: stopped compacting after the first ${savedBytes} bytes, which are in ${path}]`;
}

/** Returns whether pith has already compacted `output`, by any route. */
export function isCompacted(output: string): boolean {
  return /^\[pith: (?:full output|capture limit|stopped compacting)\b.*\]\r?$/m.test(output);
}
