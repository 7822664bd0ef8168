import type { Command } from "../source/command.ts";
import { getFileName, getSubcommand } from "../source/words.ts";
import type { RuleMatch } from "./definition.ts";

const CONDITIONS = [
  "argv0",
  "subcommands",
  "gitSubcommands",
  "argvPrefixes",
  "argvIncludes",
  "argvIncludesAny",
  "java",
  "commandIncludes",
  "commandIncludesAny",
] as const;

/** Returns the number of conditions that `match` sets on the command. More conditions make a rule more specific. */
export function countConditions(match: RuleMatch): number {
  return CONDITIONS.filter((name) => match[name]).length;
}

export function matchesTool({ toolNames }: RuleMatch, { toolName = "exec" }: Command): boolean {
  return toolNames?.includes(toolName) ?? true;
}

/** All the conditions on arguments must hold for one and the same program of the command. */
export function matchesCommand(match: RuleMatch, command: Command): boolean {
  if (!matchesTool(match, command)) return false;
  // A tool other than a shell has no command line.
  if (command.toolName) return match.toolNames !== undefined && countConditions(match) === 0;
  const { argv0, commandIncludes, commandIncludesAny } = match;
  const matchesProgram = (argv: string[]): boolean =>
    (!argv0 || argv0.includes(argv[0] as string)) && matchesArguments(match, argv);
  if (!command.programs.some(matchesProgram) && !command.launchers?.some(matchesProgram)) return false;
  if (match.output && countConditions(match) === 0) return false;
  const mentions = (part: string): boolean => includesWholeWords(command.text, part);
  return (commandIncludes?.every(mentions) ?? true) && (commandIncludesAny?.some(mentions) ?? true);
}

function matchesArguments(match: RuleMatch, argv: string[]): boolean {
  const { subcommands, gitSubcommands, argvPrefixes, argvIncludes, argvIncludesAny, java } = match;
  const startsWith = (words: string[]): boolean => words.every((word, index) => argv[index] === word);
  const hasAll = (words: string[]): boolean => words.every((word) => argv.includes(word));
  const isOneOf = (names: string[]): boolean => names.includes(getSubcommand(argv)[0] ?? "");
  return (
    (!subcommands || isOneOf(subcommands)) &&
    (!gitSubcommands || (argv[0] === "git" && isOneOf(gitSubcommands))) &&
    (argvPrefixes?.some(startsWith) ?? true) &&
    (argvIncludes?.every(hasAll) ?? true) &&
    (argvIncludesAny?.some(hasAll) ?? true) &&
    (!java || (argv[0] === "java" && matchesJavaTarget(java, argv)))
  );
}

function matchesJavaTarget(
  { mainClasses = [], jarNames = [] }: NonNullable<RuleMatch["java"]>,
  argv: string[],
): boolean {
  return argv.some((word, index) =>
    argv[index - 1] === "-jar" ? jarNames.includes(getFileName(word)) : mainClasses.includes(word),
  );
}

/** `tsc` is in `npx tsc -b`, but not in `cat tsconfig.json`. */
function includesWholeWords(text: string, part: string): boolean {
  const splitsWord = (index: number): boolean => index > 0 && /^\w\w$/.test(text.slice(index - 1, index + 1));
  for (let index = text.indexOf(part); index >= 0 && index < text.length; index = text.indexOf(part, index + 1)) {
    if (!splitsWord(index) && !splitsWord(index + part.length)) return true;
  }
  return false;
}
