import { countNewlines } from "../reduce/input/decode.ts";
import { isRecord } from "../system/validation.ts";
import type { Candidate } from "./candidates.ts";
import type { ToolResult } from "./history.ts";
import { buildOutline } from "./outline.ts";
import type { Stub } from "./stub-format.ts";
import { getReadPaths, isSearch } from "./targets.ts";

const NOUNS: Record<string, string> = { exec: "output", read: "read", grep: "search", glob: "listing", fetch: "page" };
const MAX_LIST_CHARS = 1500;
/** An outline or a list of files takes at most this share of its result. */
const MAX_LIST_SHARE = 0.1;
const MAX_FAILURE_CHARS = 1000;
const MATCHED_FILE = /^[\w./@-]+\.\w+(?=:\d|$)/gm;
const DIFF_FILE = /(?<=^diff --git a\/.* b\/).*/gm;

/** Describes a result, and selects what lets the model go on without it. */
export function buildStub({ result, isRepeated, isEdited }: Candidate): Stub {
  const { call, text, message } = result;
  const readPaths = getReadPaths(call);
  const noun = readPaths.length > 0 ? "read" : (NOUNS[call.toolName ?? ""] ?? "result");
  const notes = [
    message.exitCode ? (call.toolName === "exec" ? `exit code ${message.exitCode}` : "failed") : "",
    isRepeated ? "repeated later" : isEdited ? "file edited since" : "",
  ].filter(Boolean);
  const lines = [...(isRepeated ? [] : selectLines(result, readPaths)), ...findReminders(text)];
  return {
    result,
    description: `${countNewlines(text) + Number(!text.endsWith("\n"))}-line ${noun}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`,
    // A cut may have split a surrogate pair, which an API rejects.
    body: lines
      .map((line) => `\n${line}`)
      .join("")
      .toWellFormed(),
  };
}

function selectLines({ call, text, message }: ToolResult, readPaths: string[]): string[] {
  const listChars = Math.min(MAX_LIST_CHARS, text.length * MAX_LIST_SHARE);
  const hasFailed = Boolean(message.exitCode);
  if (!hasFailed && readPaths.some((path) => !/\.(?:log|out|output)$/.test(path))) {
    const offset = call.toolName === "read" && isRecord(call.args) ? Number(call.args.offset) : 1;
    const isMarkdown = readPaths.every((path) => /\.mdx?$/i.test(path));
    const { entries, isNumbered } = buildOutline(text, isMarkdown, offset > 1 ? Math.floor(offset) : 1);
    // A shell command may print any part of any number of files.
    const heading = isNumbered || call.toolName === "read" ? "Outline:" : "Outline, by saved line:";
    const outline = formatList(heading, entries, listChars);
    // A compound command may also run tests, so without an outline it is summarised as a run.
    if (outline.length > 0 || call.toolName === "read") return outline;
  }
  const isSearchResult = isSearch(call);
  if (!hasFailed && (isSearchResult || text.includes("diff --git "))) {
    return formatList("Files:", [...new Set(text.match(isSearchResult ? MATCHED_FILE : DIFF_FILE))], listChars);
  }
  if (!hasFailed && call.toolName !== "exec") return [];
  const { summarizeRun }: typeof import("./run-summary.ts") = require("./run-summary.ts");
  const { failures, ending } = summarizeRun(text, hasFailed);
  return [...formatList("Errors include:", failures, MAX_FAILURE_CHARS), ...ending];
}

/** Returns the heading and the entries that fit `maxChars`, and an ellipsis for the rest. */
function formatList(heading: string, entries: string[], maxChars: number): string[] {
  let remainingChars = maxChars;
  const shown = entries.filter((entry) => {
    remainingChars -= entry.length + 1;
    return remainingChars >= 0;
  });
  if (shown.length === 0) return [];
  return [heading, ...shown, ...(shown.length < entries.length ? ["…"] : [])];
}

/** Hosts append instructions, such as a directory's AGENTS.md, to a result in these tags. */
function findReminders(text: string): string[] {
  const start = text.startsWith("<system-reminder>") ? 0 : text.indexOf("\n<system-reminder>");
  if (start < 0) return [];
  return text.slice(start).match(/^<system-reminder>[\s\S]*?(?:<\/system-reminder>|$(?![\s\S]))/gm) ?? [];
}
