import { resolve } from "node:path";
import type { SyntaxNode } from "unbash";
import { fs } from "../system/fs.ts";
import { type Command, describeCommand } from "./command.ts";
import { getPrintedFiles, isPrinter } from "./reads.ts";
import { loadShellParser } from "./walker.ts";

/** A larger file is not compared with the output. */
const MAX_FILE_BYTES = 1024 * 1024;

/** Consecutive commands of a list such as `cat a.py; pytest`, whose output is either all exact or all reducible. */
export interface Section {
  command: Command;
  /** It prints a file or requested data, so its output stays verbatim. */
  isExact: boolean;
  /** The lines that its plain `echo` commands print, in order. */
  separators: string[];
  /** An upper bound on the lines that it prints. Infinite if the command sets none. */
  maxLineCount: number;
  /** All that it prints goes to stdout, so a host that appends stderr to stdout keeps its position. */
  usesOnlyStdout: boolean;
  /** The files that it prints, whole or in part. */
  files: PrintedFile[];
  /** The file that is the very start, or the very end, of its output. */
  firstFile?: PrintedFile;
  lastFile?: PrintedFile;
}

export interface PrintedFile {
  path: string;
  /** Returns the file's current text, or undefined if it cannot be read. */
  read(): string | undefined;
}

interface Part extends Section {
  node: SyntaxNode;
  /** It runs no program with output of its own, as `cd` and `echo` do. */
  isSilent: boolean;
}

/**
 * Splits a list into alternating exact and reducible sections. Returns undefined if it has only one kind, or if the
 * order of its output is unknown. Without `cwd`, no file is read.
 */
export function splitIntoSections(script: string, cwd?: string): Section[] | undefined {
  const tree = loadShellParser().parse(script);
  if (tree.errors?.length || hasHiddenFlow(tree)) return undefined;
  let directory = cwd;
  const groups: Part[][] = [];
  for (const node of listCommands(tree)) {
    const [name, operand] = getWords(node);
    if (name === "cd" || name === "pushd" || name === "popd") {
      directory = directory && operand ? resolve(directory, operand) : undefined;
    }
    const part = createPart(node, script, directory);
    const group = groups.at(-1);
    const joinsGroup = group && (group[0]?.isExact === part.isExact || (part.isSilent && part.separators.length === 0));
    if (joinsGroup) group.push(part);
    else groups.push([part]);
  }
  // Only `cd` and `echo` precede the first read: they bound no output, and are not worth reducing.
  if (groups.length > 1 && groups[0]?.every(({ isSilent }) => isSilent)) groups.unshift(groups.splice(0, 2).flat());
  const sections = groups.map((parts) => mergeParts(parts, script));
  const isReducible = ({ isExact, command }: Section): boolean => !isExact && command.programs.length > 0;
  return sections.some(isReducible) && sections.some(({ isExact }) => isExact) ? sections : undefined;
}

/** A background job interleaves its output, and a function may read a file under another name. */
function hasHiddenFlow(node: SyntaxNode): boolean {
  let isHidden = node.type === "Function" || (node.type === "Statement" && node.background === true);
  loadShellParser().forEachChild(node, (child) => {
    isHidden ||= hasHiddenFlow(child);
  });
  return isHidden;
}

function listCommands(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "Statement") return listCommands(node.command);
  return node.type === "Script" || node.type === "AndOr" ? node.commands.flatMap(listCommands) : [node];
}

/** Returns the words of a simple command without redirections. */
function getWords(node: SyntaxNode): string[] {
  if (node.type !== "Command" || !node.name || node.redirects.length > 0) return [];
  return [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
}

function createPart(node: SyntaxNode, script: string, directory: string | undefined): Part {
  const command = describeCommand(script.slice(node.pos, node.end), (walker) => walker.visitNode(node, []));
  const { text, programs, launchers = [], echoedTexts = [], kinds = [], verbatimReason } = command;
  // A variable may hold a file that an earlier command read.
  const echoesVariable = echoedTexts.some((echoed) => /\$(?!\?)|`/.test(echoed));
  const isExact = verbatimReason !== undefined || echoesVariable || kinds.some((kind) => kind !== "log");
  const isSilent = programs.length === 0 && !isExact;
  const files = programs
    .flatMap((argv) => (isPrinter(argv[0] as string) ? getPrintedFiles(argv) : []))
    // Under `ssh` or `docker exec`, the path is not a local one.
    .map((path) => createPrintedFile(path, launchers.length === 0 ? directory : undefined));
  const words = getWords(node);
  const isPlainCat = words[0] === "cat" && files.length === words.length - 1;
  const isPlainEcho = words[0] === "echo" && !/[$`*?]/.test(text);
  const echoedLines = echoedTexts.flatMap((echoed) => echoed.split(/\\n|\n/));
  return {
    node,
    command,
    isExact,
    isSilent,
    separators: isPlainEcho ? echoedLines.filter((line) => line.trim() !== "") : [],
    // A silent command may still print one error message.
    maxLineCount: isSilent && words.length > 0 ? Math.max(1, echoedLines.length) : getMaxLineCount(node, command),
    usesOnlyStdout: isSilent || (programs.length > 0 && command.producerCount === 1 && /\s2>&1(?:\s|$)/.test(text)),
    files,
    firstFile: isPlainCat ? files[0] : undefined,
    lastFile: isPlainCat ? files.at(-1) : undefined,
  };
}

/** Returns the number of lines that a final `head`, `tail` or `sed -n` selects from one input. */
function getMaxLineCount(node: SyntaxNode, { programs, launchers = [] }: Command): number {
  const argv = programs.at(-1) ?? [];
  const lastStage = node.type === "Pipeline" ? node.commands.at(-1) : node;
  const isPlain = lastStage?.type === "Command" && launchers.length === 0 && !argv.some((arg) => /[$*?[{`]/.test(arg));
  if (!isPlain || getPrintedFiles(argv).length > 1) return Number.POSITIVE_INFINITY;
  const text = argv.join(" ");
  const count = /^(?:head|tail)(?: -(?:n ?|-lines[= ])?(\d+))?(?: [^\s+-]\S*)?$/.exec(text);
  if (count) return Number(count[1] ?? 10);
  const ranges = /^sed -n ((?:\d+(?:,\d+)?p;?)+)(?: [^\s-]\S*)?$/.exec(text)?.[1];
  if (!ranges) return Number.POSITIVE_INFINITY;
  return ranges
    .matchAll(/(\d+)(?:,(\d+))?/g)
    .reduce((sum, [, first, last = first]) => sum + Math.max(1, Number(last) - Number(first) + 1), 0);
}

function createPrintedFile(path: string, directory: string | undefined): PrintedFile {
  let cache: { text?: string } | undefined;
  const read = (): string | undefined => {
    cache ??= { text: directory === undefined ? undefined : readRegularFile(resolve(directory, path)) };
    return cache.text;
  };
  return { path, read };
}

function readRegularFile(path: string): string | undefined {
  try {
    const stats = fs.statSync(path);
    // A pseudo-file has size 0, and reading it may block.
    return stats.isFile() && stats.size > 0 && stats.size <= MAX_FILE_BYTES ? fs.readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

function mergeParts(parts: Part[], script: string): Section {
  const [first, last] = [parts[0] as Part, parts.at(-1) as Part];
  return {
    command: describeCommand(script.slice(first.node.pos, last.node.end), (walker) =>
      parts.flatMap(({ node }) => walker.visitNode(node, [])),
    ),
    isExact: parts.some(({ isExact }) => isExact),
    separators: parts.flatMap(({ separators }) => separators),
    maxLineCount: parts.reduce((sum, { maxLineCount }) => sum + maxLineCount, 0),
    usesOnlyStdout: parts.every(({ usesOnlyStdout }) => usesOnlyStdout),
    files: parts.flatMap(({ files }) => files),
    firstFile: first.firstFile,
    lastFile: parts.findLast(({ isSilent }) => !isSilent)?.lastFile,
  };
}
