// Parses and formats the tool results of both major versions.

import { dirname, join, type McpResult, resolveSpillFile, type ShellResult, UnrecognizedFormatError } from "pith";
import type { OutputLimits } from "./settings.ts";

export interface Result {
  /** Version 1. */
  output?: string;
  /** Version 2, and MCP results in version 1. */
  content?: { type: string; text?: string }[];
  metadata?: { exit?: number | null; outputPath?: string; status?: string; truncated?: boolean; timeout?: boolean };
}

interface ShellText {
  /** The output, or its tail, without the host's notices. */
  text: string;
  /** What must follow a replacement: the status, and why the host terminated the command. */
  suffix: string;
  spillPath?: string;
  shownChars?: number;
}

export function parseShellResult(result: Result, dataDirectory: string): ShellResult | undefined {
  const { exit, status = "completed", truncated, outputPath } = result.metadata ?? {};
  // The command continues in the background.
  if (status !== "completed") return undefined;
  const { text, spillPath = "", shownChars } = splitShellResult(result);
  const exitCode = exit ?? undefined;
  if (!truncated && !outputPath) return { output: text, exitCode };
  // Version 2 names the file only in its text. The file is in a directory for the project.
  const projectId = /\/([\w-]+)$/.exec(dirname(spillPath))?.[1] ?? "";
  const output = outputPath
    ? { file: outputPath }
    : resolveSpillFile(spillPath, join(dataDirectory, "shell", projectId), /^sh_\w+\.out$/);
  if (!output) throw new UnrecognizedFormatError("the truncated shell result names no known spill file");
  return { output, exitCode, shownChars };
}

export function splitShellResult({ output, content, metadata = {} }: Result): ShellText {
  if (typeof output === "string") return splitVersion1Result(output, metadata);
  const [first, ...statusBlocks] = Array.isArray(content) ? content : [];
  if (typeof first?.text !== "string") {
    throw new UnrecognizedFormatError("the shell result has neither `output` nor a text block in `content`");
  }
  const [body, note] = splitAtLast(first.text, metadata.timeout && "\n\nCommand exceeded timeout");
  const [text, notice] = splitAtLast(body, metadata.truncated && "\n\n[showing ");
  return {
    text,
    suffix: [note, ...statusBlocks.map((block) => block.text)].join("\n"),
    spillPath: /; full output saved to (.*)\]$/.exec(notice)?.[1],
    shownChars: notice ? body.length : undefined,
  };
}

function splitVersion1Result(output: string, { exit, outputPath }: NonNullable<Result["metadata"]>): ShellText {
  // The host appends a note to the output of a command that it terminated, which has no exit code.
  const [body, note] = splitAtLast(output, exit === null && "\n\n<shell_metadata>\n");
  // The host never shows the model an exit code, so a shortened failure could otherwise look like a success.
  const suffix = exit ? `\nExit code: ${exit}` : note;
  if (!outputPath) return { text: body, suffix };
  const text = body.replace(/^\.{3}output truncated\.{3}\n\nFull output saved to: .*\n\n/, "");
  return { text, suffix, shownChars: body.length };
}

function splitAtLast(text: string, separator: string | false | undefined): [string, string] {
  const index = separator ? text.lastIndexOf(separator) : -1;
  return index < 0 ? [text, ""] : [text.slice(0, index), text.slice(index)];
}

/** The host shows the head of a result, up to either limit. It cuts after the hook, unless `truncated` is set. */
export function parseMcpResult(result: Result, limits: OutputLimits): Omit<McpResult, "toolName"> | undefined {
  const { content, metadata } = result;
  if (metadata?.truncated !== undefined || !content?.every(({ type }) => type === "text")) return undefined;
  const output = content.map(({ text }) => text).join("\n");
  const head = output.trimEnd().split("\n", limits.maxLines).join("\n");
  const limitChars = Buffer.from(head).toString("utf8", 0, limits.maxBytes).length;
  return limitChars < output.trimEnd().length ? { output, limitChars } : undefined;
}
