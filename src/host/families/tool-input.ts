// Translates the arguments of a tool call. Each function returns undefined for an argument of the wrong type.

import type { Edit, ProposedCall } from "../contract/index.ts";

export type ToolInput = Record<string, unknown>;

/** Returns the edit that writes `content` to `path`. */
export function parseWrite(path: unknown, content: unknown): Edit[] | undefined {
  return typeof path === "string" && typeof content === "string" ? [{ kind: "write", path, content }] : undefined;
}

/** Returns the edit that replaces `from` with `to` in `path`: once, or everywhere if `all` is true. */
export function parseReplacement(path: unknown, from: unknown, to: unknown, all?: unknown): Edit[] | undefined {
  if (typeof path !== "string" || typeof from !== "string" || typeof to !== "string") return undefined;
  return [{ kind: "replace", path, replacements: [{ from, to, all: all === true }] }];
}

/** Returns the edit for a `*** Begin Patch` text. */
export function parsePatch(text: unknown): Edit[] | undefined {
  return typeof text === "string" ? [{ kind: "patch", text }] : undefined;
}

/** Parses a replacement or a whole-file write with the most common argument names. */
export function parseFileEdits(input: ToolInput): Edit[] | undefined {
  const { file_path: path, old_string: from, new_string: to, replace_all: all, content } = input;
  return parseReplacement(path, from, to, all) ?? parseWrite(path, content);
}

/** Returns the command of a shell tool's input, and its working directory if the input has one. */
export function parseShellInput(input: ToolInput): ProposedCall["shell"] {
  if (typeof input.command !== "string") return undefined;
  const directory = input.workdir ?? input.dir_path ?? input.directory ?? input.working_directory;
  return { command: input.command, folder: toNonEmptyString(directory) };
}

/** Returns `value` if it is a string other than "". */
export function toNonEmptyString(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
