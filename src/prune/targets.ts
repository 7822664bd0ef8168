import { isRecord } from "../system/validation.ts";
import { getArgumentText } from "./history.ts";
import type { ToolCall } from "./protocol.ts";

// Every call is examined on every request, which is too often for the shell parser. A wrong guess here changes only
// when a result is pruned.

/** The argument names under which agents pass a file's path. */
const PATH_ARGUMENTS = ["file_path", "filePath", "path", "notebook_path", "absolute_path", "filename", "file"];
const PATCH_HEADER = /\*\*\* (?:Update|Add|Delete) File: (.+?)(?=\\n|$)/gm;
const PRINTER_ARGUMENTS = /(?:^|[\s;&|("'])(?:cat|sed|nl|head|tail|bat|Get-Content) ([^|;&\n<>]*)/g;
const INSTRUCTION_FILE =
  /\b(?:AGENTS|CLAUDE|CODEBUDDY|GEMINI|QWEN|SKILL)(?:\.\w+)?\.md\b|[-.]instructions\.md\b|\.mdc\b|\.cursorrules|(?:^|[\s\\/])\.\w+[\\/](?:[\w-]+[\\/])?(?:skills|rules)[\\/]/;

export function getPathArgument({ args }: ToolCall): string | undefined {
  if (!isRecord(args)) return undefined;
  return PATH_ARGUMENTS.map((name) => args[name]).find((value) => typeof value === "string");
}

/** Returns the files that a call prints, with a file tool or in the shell. */
export function getReadPaths(call: ToolCall): string[] {
  if (call.toolName === "read") return [getPathArgument(call) ?? ""];
  return [...(call.command ?? "").matchAll(PRINTER_ARGUMENTS)]
    .flatMap(([, operands = ""]) => operands.split(/[\s"']+/))
    .filter((word) => /\.[A-Za-z]\w*$/.test(word));
}

export function isSearch({ toolName, command }: ToolCall): boolean {
  return toolName === "grep" || /(?:^|&& |; )(?:git )?(?:grep|rg) /.test(command ?? "");
}

export function isDiff({ command }: ToolCall): boolean {
  return /\b(?:git (?:diff|show)|gh pr diff)\b/.test(command ?? "");
}

/** Returns the files that an `edit` call changes: its path argument, or the files in its patch. */
export function getEditedPaths(call: ToolCall): string[] {
  if (call.toolName !== "edit") return [];
  const path = getPathArgument(call);
  return path ? [path] : Array.from(getArgumentText(call).matchAll(PATCH_HEADER), (match) => match[1] as string);
}

/** Returns `path` with forward slashes, and relative to `cwd` if it is inside it. */
export function normalizePath(path: string, cwd: string): string {
  const [slashed, prefix] = [path.replaceAll("\\", "/"), `${cwd.replaceAll("\\", "/")}/`];
  return cwd && slashed.startsWith(prefix) ? slashed.slice(prefix.length) : slashed.replace(/^\.\//, "");
}

/** A shell command may run in any directory, so a relative path matches the end of a longer one. */
export function isSameFile(a: string, b: string): boolean {
  const [longer, shorter] = a.length > b.length ? [a, b] : [b, a];
  return longer.endsWith(shorter) && (longer.length === shorter.length || longer.at(-shorter.length - 1) === "/");
}

/** Returns whether the call reads a project's instructions or a skill, which the model must go on following. */
export function readsInstructions(call: ToolCall): boolean {
  return INSTRUCTION_FILE.test(call.command || (getPathArgument(call) ?? ""));
}

/** Returns a key that is equal for calls that ask for the same thing, or undefined if that is not known. */
export function getCallKey({ toolName, command, args }: ToolCall): string | undefined {
  if (command) return isRecord(args) ? `${args.workdir ?? args.cwd ?? ""}\0${command}` : command;
  // The next call of an MCP tool, or of a shell session, may return the next page.
  const isRepeatable = toolName === "read" || toolName === "grep" || toolName === "glob" || toolName === "fetch";
  return isRepeatable && isRecord(args) && Object.keys(args).length > 0 ? toolName + JSON.stringify(args) : undefined;
}
