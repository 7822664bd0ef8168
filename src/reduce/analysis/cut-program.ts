import type { Command } from "../../source/command.ts";
import { type Content, getContent } from "../../source/content.ts";
import { isTestProgram } from "../../source/test-command.ts";

/** The passes that cut only one kind of data. Every other pass cuts a program's report. */
const CONTENT_BY_PASS: Record<string, Content[]> = {
  "omit-generated-diffs": ["diff"],
  "fit-groups": ["search", "listing"],
  "fit-table": ["query", "listing"],
};

/** Returns the program of a list that printed what `passNames` cut: `pytest` in `ls; pytest`. */
export function findCutProgram({ argv, programs }: Command, passNames: ReadonlySet<string>): string | undefined {
  const cutData = [...passNames].flatMap((name) => CONTENT_BY_PASS[name] ?? []);
  const prints = (contents: Content[]) => (program: string[]) =>
    getContent({ argv: program, input: [], hasMoreOperands: false }).some((content) => contents.includes(content));
  const program =
    programs.find(prints(cutData)) ?? programs.find(isTestProgram) ?? programs.find(prints(["report", "log"]));
  return (program ?? argv)[0];
}
