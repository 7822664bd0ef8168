import type { Command } from "./command.ts";
import { findSubcommand, getOperands, hasOption, isWordInList } from "./words.ts";

/** Programs that build unless an option asks for something else. */
const BUILDERS = "cmake msbuild xcodebuild webpack parcel sphinx-build";
/** Programs that take any number of targets, and build if there is none. */
const TARGET_RUNNERS = "make gmake ninja";
const GOAL_RUNNERS = "mvn mvnw gradle gradlew";
/** Programs that run one task, which may follow `run`. */
const SCRIPT_RUNNERS = "npm pnpm yarn bun turbo nx";
const SUBCOMMAND_PROGRAMS = "go cargo dotnet swift bazel meson vite next nuxt astro docker podman pip pip3 uv";
const SUBCOMMAND_GROUPS = "compose buildx pip";
const BUILD_TASKS = "all assemble build compile install package wheel";
/** With one of these, the output is an answer, such as what a build would do. */
const QUERY_OPTION = /^(?:--(?:dry-run|just-print|help.*|json)|--?list|-show\w+|-E|-L[AH]*)$/;

/** Returns whether every program that produces the output builds or installs a project. */
export function runsBuild({ programs, producerCount = 1, echoedTexts = [] }: Command): boolean {
  const builderCount = programs.filter(isBuildProgram).length;
  return builderCount > 0 && builderCount >= producerCount - Number(echoedTexts.length > 0);
}

function isBuildProgram([name, ...args]: string[]): boolean {
  if (args.some((arg) => QUERY_OPTION.test(arg))) return false;
  if (isWordInList(BUILDERS, name)) return true;
  const targets = getOperands(args, "-C -f -pl -x").filter((word) => !/^(?:\d+|clean)$|=/.test(word));
  if (isWordInList(TARGET_RUNNERS, name)) return !hasOption(args, "npt") && targets.every(isBuildTask);
  if (isWordInList(GOAL_RUNNERS, name)) return targets.length > 0 && targets.every(isBuildTask);
  if (isWordInList(SCRIPT_RUNNERS, name)) return isBuildTask(findTask(args, "run"));
  return isWordInList(SUBCOMMAND_PROGRAMS, name) && isBuildTask(findTask(args, SUBCOMMAND_GROUPS));
}

/** Returns the subcommand, or the one that follows it if it is one of `groups`. */
function findTask(args: string[], groups: string): string {
  const [subcommand = "", ...rest] = findSubcommand(args, `${groups} ${BUILD_TASKS}`);
  return isWordInList(groups, subcommand) ? (findSubcommand(rest, BUILD_TASKS)[0] ?? "") : subcommand;
}

function isBuildTask(word: string): boolean {
  return isWordInList(BUILD_TASKS, word) || word.startsWith("build:");
}
