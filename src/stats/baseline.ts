import type { Host } from "../host/contract/index.ts";
import type { Size } from "./tokens.ts";

/** The limit assumed for an unknown host. An assumption that is too low only understates the saving. */
export const ASSUMED_HOST_LIMIT_CHARS = 10_000;

/**
 * Returns the tokens of a text of `size` that `host` passes to the model. `shownChars` overrides the estimate when the
 * host has already cut the text.
 */
export function estimateShownTokens(
  size: Size,
  host: Host | undefined,
  exitCode?: number,
  shownChars?: number,
): number {
  const { chars, lines, tokens } = size;
  const shown =
    shownChars ??
    host?.compaction.shownUnaided?.(chars, exitCode, lines) ??
    host?.compaction.limit?.(exitCode) ??
    ASSUMED_HOST_LIMIT_CHARS;
  return shown < chars ? Math.round((tokens * shown) / chars) : tokens;
}
