// Large MCP results, which Claude Code and CodeBuddy spill in the same way.

import { type McpResult, resolveSpillFile, UnrecognizedFormatError } from "pith";
import { parseLimit } from "./settings.ts";

export const MCP_TOOL_PATTERN = "mcp__.+";
const CHARS_PER_TOKEN = 4;
const SPILL_NOTICE = /^Error: result \((\d[^c]*)characters[^)]*\) exceeds maximum allowed tokens\. /;

/** Returns the size at which the host replaces a result with a notice. */
export function getMcpSpillChars(defaultTokens: number): number {
  return (parseLimit(process.env.MAX_MCP_OUTPUT_TOKENS) ?? defaultTokens) * CHARS_PER_TOKEN;
}

/** Returns the text of a result, or undefined if it has a block of another type. */
export function extractMcpText(response: unknown): string | undefined {
  if (typeof response === "string") return response;
  if (!Array.isArray(response)) throw new UnrecognizedFormatError("an MCP tool_response is neither text nor blocks");
  return response.every((block) => block?.type === "text") ? response.map(({ text }) => text).join("\n") : undefined;
}

/** Returns the result that `text` refers to, if it is the host's notice for a file in `directory`. */
export function parseMcpSpillNotice(
  text: string,
  directory: string,
  limitChars: number,
): Omit<McpResult, "toolName"> | undefined {
  const size = SPILL_NOTICE.exec(text)?.[1];
  if (!size) return undefined;
  const output = resolveSpillFile(/ saved to (.*)\.$/m.exec(text)?.[1], directory, /^mcp-.*\.txt$/);
  // The host counts tokens, so dense text is spilled below `limitChars`.
  const charCount = Number(size.replace(/\D/g, ""));
  return output && { output, limitChars: Math.min(limitChars, charCount - 1), shownChars: text.length };
}
