import type { ToolResult } from "./history.ts";

/** A result's replacement, before its original is saved. */
export interface Stub {
  result: ToolResult;
  /** Such as `412-line read`. */
  description: string;
  /** The lines that follow the first, each behind a newline. */
  body: string;
}

const STUB_PREFIX = "[pith: pruned";

export function isStub(text: string): boolean {
  return text.startsWith(STUB_PREFIX);
}

export function formatStub({ description, body }: Stub, originalPath: string): string {
  return `${STUB_PREFIX} ${description}, saved in ${originalPath}]${body}`;
}

/** Returns the id of the original that a stub names. */
export function parseOriginalId(text: string): string | undefined {
  const [, hour, serial] = (isStub(text) && /^.*\/(\d+)\/(\d+)\]/.exec(text)) || [];
  return hour && `${hour}-${serial}`;
}
