import { type Command, FILE_READ_REASON, hasOutputKind, parseCommand } from "./command.ts";
import type { Section } from "./sections.ts";
import { isWordInList } from "./words.ts";

/** Tool names in lower case, without `_` and `-`. */
const SHELL_TOOLS =
  "exec bash sh zsh shell powershell terminal execute command execcommand executecommand shellcommand localshell " +
  "runcommand runcommands runshellcommand runinterminal runterminalcmd runterminalcommand launchprocess";
const FILE_TOOLS =
  "read readfile readfiles readmanyfiles readtextfile fileread view viewfile open openfile cat notebookread " +
  "edit editfile multiedit write writefile applypatch strreplaceeditor strreplacebasededittool";

/** What produced an output, and how exact the output must stay. The reducer enforces `fidelity`. */
export interface Source {
  command: Command;
  fidelity: "verbatim" | "verbatim-within-budget" | "by-section" | "reducible";
  /** Set for a list that runs a program beside a file read ("by-section") or a query ("verbatim-within-budget"). */
  sections?: Section[];
  /** Why `fidelity` is not "reducible", for `--trace`. */
  reason?: string;
}

/** `rawReason` is set when the caller has requested unchanged output. `cwd` locates the files that a list prints. */
export function createShellSource(commandLine: string | string[], rawReason?: string, cwd?: string): Source {
  const command = parseCommand(commandLine);
  const reason = rawReason ?? command.verbatimReason;
  const sections = reason === FILE_READ_REASON ? findSections(command, cwd) : undefined;
  if (sections) return { command, fidelity: "by-section", sections, reason };
  if (reason) return { command, fidelity: "verbatim", reason };
  if (!hasOutputKind(command, "query")) return { command, fidelity: "reducible" };
  return {
    command,
    fidelity: "verbatim-within-budget",
    sections: command.kind === "query" ? undefined : findSections(command, cwd),
    reason: "data that fits the budget",
  };
}

function findSections({ text, producerCount = 0 }: Command, cwd?: string): Section[] | undefined {
  if (producerCount < 2) return undefined;
  const { splitIntoSections }: typeof import("./sections.ts") = require("./sections.ts");
  return splitIntoSections(text, cwd);
}

/** Returns the source of a tool's result. Only a shell tool's result depends on `commandLine`. */
export function createToolSource(
  toolName: string,
  commandLine: string | string[],
  rawReason?: string,
  cwd?: string,
): Source {
  const normalizedName = toolName.toLowerCase().replace(/[_-]/g, "");
  if (isWordInList(SHELL_TOOLS, normalizedName)) return createShellSource(commandLine, rawReason, cwd);
  const command: Command = { text: toolName, toolName, argv: [], programs: [], kind: "query", kinds: ["query"] };
  const reason = rawReason ?? (isWordInList(FILE_TOOLS, normalizedName) ? "a file tool's result" : undefined);
  if (reason) return { command, fidelity: "verbatim", reason };
  return { command, fidelity: "verbatim-within-budget", reason: "a tool's result that fits the budget" };
}
