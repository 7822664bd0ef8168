import { classifyLine } from "../reduce/analysis/classify.ts";

/** Returns whether a line may report or count failures. No custom rule omits such a line. */
export function mayBeError(line: string): boolean {
  const kind = classifyLine(line, true);
  return kind === "error" || kind === "possible-error" || kind === "summary";
}

export function isError(line: string): boolean {
  return classifyLine(line, true) === "error";
}
