import { STDOUT, writeAll } from "../system/io.ts";

/** The `--format` flag of every command that reports. */
export const formatArg = {
  type: "enum",
  options: ["text", "json"] as ("text" | "json")[],
  default: "text",
  description: "Print for people or for programs",
} as const;

export function printLine(text: string): void {
  writeAll(STDOUT, `${text}\n`);
}

export function printJson(value: unknown): void {
  printLine(JSON.stringify(value, null, 2));
}
