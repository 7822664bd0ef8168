import { quoteShell } from "../system/quote.ts";
import type { Content, OutputKind } from "./content.ts";
import { isShell, parseLaunch } from "./launchers.ts";
import { CommandWalker, loadShellParser } from "./walker.ts";
import { isWordInList } from "./words.ts";

export const FILE_READ_REASON = "a file read";

/** The parsed shell command that produced an output. */
export interface Command {
  /** The command as written, or the inner one of `bash -lc '…'`. Empty when it is not known. */
  text: string;
  /** Set when the output is the result of a tool other than a shell. */
  toolName?: string;
  /** The main program and its arguments, without `cd`, assignments and launchers such as `timeout` or `npx`. */
  argv: string[];
  /** Likewise for every program that feeds the output, in order. */
  programs: string[][];
  /** The launchers around them, each with all its arguments. */
  launchers?: string[][];
  /** The number of programs that produce output, including `echo` and excluding the filters of a pipeline. */
  producerCount?: number;
  /** The format or text of each `echo` and `printf` that reaches the output. */
  echoedTexts?: string[];
  /** Set when the output must stay verbatim whatever it contains: the reason, such as "a file read". */
  verbatimReason?: string;
  /** The command names a saved original. Implies `verbatimReason`. */
  readsOriginal?: boolean;
  /**
   * The kind of the whole output. `query` is data that stays verbatim within the budget, `search` is grep-like matches,
   * and `listing` has one entry per line: paths, packages, processes.
   */
  kind?: OutputKind;
  /** Every kind that some part of the output has, for a list such as `ls; grep -r x .; make`. */
  kinds?: OutputKind[];
}

/** Parses shell text, or the argv of a program started without a shell. Never throws. */
export function parseCommand(source: string | string[]): Command {
  const commandText = typeof source === "string" ? source : source.map(quoteShell).join(" ");
  return describeCommand(commandText, (walker) => {
    if (typeof source === "string") return walker.visitScript(source);
    return source.length > 0 ? walker.visitProgram(source) : [];
  });
}

/** Describes the command that `visit` walks. Never throws. */
export function describeCommand(commandText: string, visit: (walker: CommandWalker) => Content[]): Command {
  const walker = new CommandWalker();
  let content: Content[];
  try {
    content = visit(walker);
  } catch {
    return {
      text: commandText,
      argv: [],
      programs: [],
      verbatimReason: "a command that is nested too deeply to understand",
    };
  }

  const { programs, launchers, sources } = walker;
  const kinds = [...new Set(content)].filter(isOutputKind);
  const isUniform = content.every((each) => each === kinds[0]);
  const readsOriginal = namesOriginal(commandText) || runsPith(programs, "cat");
  return {
    text: getInnerScript(walker, commandText) ?? commandText,
    argv: sources[0] ?? programs[0] ?? [],
    programs,
    launchers,
    producerCount: sources.length + Number(walker.echoedTexts.length > 0),
    echoedTexts: walker.echoedTexts,
    verbatimReason: readsOriginal ? "a read of a saved original" : getVerbatimReason(walker, content, commandText),
    readsOriginal,
    kind: kinds.includes("query") && !content.includes("report") ? "query" : isUniform ? kinds[0] : undefined,
    kinds,
  };
}

/** Returns whether some part of the command's output is of `kind`. */
export function hasOutputKind({ kinds }: Command, kind: OutputKind): boolean {
  return kinds?.includes(kind) === true;
}

/** Returns the lines that the command's `echo` and `printf` print, as far as they have no expansions. */
export function getEchoedLines({ echoedTexts = [] }: Command): Set<string> {
  return new Set(echoedTexts.flatMap((text) => text.split(/\\n|\n/)).filter(Boolean));
}

/** Returns whether the whole output is requested data, as opposed to a program's description of its work. */
export function printsData({ kind }: Command): boolean {
  return kind !== undefined && kind !== "log";
}

function getVerbatimReason(walker: CommandWalker, content: Content[], commandText: string): string | undefined {
  if (walker.requestsRawOutput) return "PITH_RAW is set";
  if (runsPith(walker.programs, "wrap reduce reduce-json")) return "already compacted";
  // PowerShell often parses as bash, into the wrong tree: `$lines = Get-Content a; $lines[3..9]`.
  if (commandText.toLowerCase().includes("get-content")) return "a file read in PowerShell";
  if (content.includes("file") || content.includes("log-file")) return FILE_READ_REASON;
  // Another shell's syntax: where the tree cannot be trusted, the name of a reader is enough.
  if (walker.isMalformed && /\b(?:cat|sed|head|tail|nl|awk|bat|gc|readall\w+)\b/i.test(commandText)) {
    return "perhaps a file read";
  }
  return undefined;
}

function isOutputKind(content: Content): content is OutputKind {
  return !isWordInList("file log-file report", content);
}

function runsPith(programs: string[][], subcommands: string): boolean {
  return programs.some(([name, subcommand]) => name === "pith" && isWordInList(subcommands, subcommand));
}

/** `<temp>/pith-<uid>/<hour>/…`, or `<temp>\pith\<hour>\…` on Windows. */
function namesOriginal(commandText: string): boolean {
  return commandText.includes("pith") && /\bpith(?:-[^\s/]{1,12}\/(?:\d+\b|\*)|[\\/]{1,2}\d{6}\b)/.test(commandText);
}

/** Returns the script if the whole command is one shell invocation. */
function getInnerScript({ launchers: [first] }: CommandWalker, commandText: string): string | undefined {
  if (!first || !isShell(first[0])) return undefined;
  const launch = parseLaunch(first);
  return launch && "script" in launch && isOneCommand(commandText) ? launch.script : undefined;
}

function isOneCommand(commandText: string): boolean {
  const { commands } = loadShellParser().parse(commandText);
  return commands.length === 1 && commands[0]?.command.type === "Command";
}
