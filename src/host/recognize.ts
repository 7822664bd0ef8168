import { basename, isAbsolute } from "pathe";
import type { Feature } from "./contract/index.ts";
import { FEATURES } from "./features.ts";

/** Returns the features of the hook calls for `host` in `text`, which may be command lines or argument lists. */
export function parseHookFeatures(text: string, host: string): Feature[] | undefined {
  const separator = String.raw`[\s"'\\,]+`;
  const call = String.raw`\bhook${separator}${RegExp.escape(host)}(?![\w-])(?:(?:${separator}\w[\w.:-]*)?${separator}--with${separator}([a-z,]+))?`;
  const calls = [...text.matchAll(new RegExp(call, "g"))];
  const named = calls.flatMap((match) => match[1]?.split(",") ?? []);
  if (named.length > 0) return FEATURES.filter((feature) => named.includes(feature));
  return calls.length > 0 ? ["compact"] : undefined;
}

/** A line that pith wrote, or a plain call written by hand. One that also does something else is the user's. */
export function isHookCommand(command: string, host: string): boolean {
  if (!parseHookFeatures(command, host)) return false;
  if (command.includes("BUN_BE_BUN=")) return true;
  const plain = /^("[^"]*"|'[^']*'|[^\s;&|]+) hook [\w ,.:-]+(?:2>\/dev\/null)?(?: \|\| true)?$/.exec(command);
  return plain !== null && isPithBinary(unquoteWord(plain[1] ?? ""));
}

/** The command lines that pith wrote into a JSON entry. */
export function extractHookCommands(entry: string): string[] {
  const strings = entry.startsWith("{") ? (entry.match(/"(?:\\.|[^"\\])*"/g) ?? []) : [];
  return strings.filter((string) => string.includes(" hook ")).map((string) => JSON.parse(string));
}

/** The paths of pith that a command line or a script names. */
export function extractBinaryPaths(text: string): string[] {
  const words = text.match(/(?:'[^'\n]*'|\\'|"(?:\\.|[^"\\\n])*"|[^\s'"=,;()[\]])+/g) ?? [];
  return words.map(unquoteWord).filter((word) => isAbsolute(word) && isPithBinary(word));
}

function isPithBinary(path: string): boolean {
  return /^pith(?:-[\w-]+(?:\.\d[\w-]*)*)?(?:\.exe)?$/i.test(basename(path));
}

function unquoteWord(word: string): string {
  return word.replace(/'([^']*)'|\\(')|"((?:\\.|[^"\\])*)"/g, (_, single, escaped, double) =>
    double === undefined ? (single ?? escaped) : double.replace(/\\(["\\])/g, "$1"),
  );
}
