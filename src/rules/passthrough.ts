import type { Command } from "../source/command.ts";
import type { Passthrough } from "./definition.ts";
import type { CompilePatterns } from "./types.ts";

export interface PassthroughInput {
  command: Command;
  /** The output, without escape codes. */
  text: string;
  /** Undefined if it is not known, as while the command runs. */
  exitCode?: number;
}

/** Returns whether any of tokenjuice's `passthrough` conditions holds. */
export function requiresPassthrough(
  { unlessSuccessful, flags, unlessOutputMatches, outputPatterns, unlessEveryLineMatches }: Passthrough,
  { command, text, exitCode }: PassthroughInput,
  compile: CompilePatterns,
): boolean {
  if (unlessSuccessful && exitCode !== 0) return true;
  const args = [...command.programs, ...(command.launchers ?? [])].flat();
  if (flags?.some((flag) => args.some((arg) => arg === flag || arg.startsWith(`${flag}=`)))) return true;
  const matchesOutput = (pattern: string): boolean => compile(`(?m:${pattern})`).test(text);
  if (unlessOutputMatches && !matchesOutput(unlessOutputMatches)) return true;
  if (outputPatterns?.some(matchesOutput)) return true;
  if (!unlessEveryLineMatches) return false;
  const allowedLine = compile(unlessEveryLineMatches.map((pattern) => `^(?:${pattern})$`));
  return text.split("\n").some((line) => line.trim() !== "" && !allowedLine.test(line.trimEnd()));
}
