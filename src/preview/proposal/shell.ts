import { forEachChild, parse, type SyntaxNode, type Word } from "unbash";
import { parseLaunch } from "../../source/launchers.ts";
import { getProgramName, isWordInList } from "../../source/words.ts";
import { join, resolve } from "../../system/native-path.ts";
import { getHomeDirectory } from "../../system/paths.ts";
import { type Mark, pathExists, resolveEditPath } from "./change.ts";
import { getFileEffects, UNKNOWN } from "./programs.ts";

const MAX_MARKS = 1000;
const MAX_DEPTH = 200;
/** The launchers that run their program on this machine, in this directory. */
const LOCAL_LAUNCHERS = "sudo doas env command nice nohup time timeout busybox eval bash sh zsh dash";

/** The state of one shell. `cwd` is absent after a `cd` whose target is unknown. */
interface Shell {
  cwd?: string;
}

/** Returns the files that `command` writes or deletes. The analysis is static, so a path in a variable is skipped. */
export function findShellMarks(command: string, cwd: string): Mark[] {
  const marks = new Map<string, Mark>();

  function addMark(effect: "write" | "delete", rawPath: string, { cwd }: Shell): void {
    if (!rawPath || rawPath.includes(UNKNOWN) || (!cwd && !rawPath.startsWith("/")) || marks.size >= MAX_MARKS) return;
    if (/^\/(dev|proc)\//.test(rawPath)) return;
    const path = resolveEditPath(cwd ?? "/", rawPath);
    if (effect === "write") marks.set(path, { path, status: pathExists(path) ? "modified" : "created" });
    else if (pathExists(path)) marks.set(path, { path, status: "deleted" });
    else marks.delete(path);
  }

  function analyzeCommand([program = "", ...args]: string[], shell: Shell, depth: number): void {
    const name = getProgramName(program);
    const launch = isWordInList(LOCAL_LAUNCHERS, name) && depth < MAX_DEPTH ? parseLaunch([name, ...args]) : undefined;
    if (launch && "script" in launch) visitNode(parse(launch.script), { ...shell }, depth + 1);
    else if (launch) analyzeCommand(launch.argv, shell, depth + 1);
    else if (isWordInList("cd pushd popd", name))
      shell.cwd = name === "popd" ? undefined : changeDirectory(shell, args.at(-1));
    else {
      const { deleted = [], written = [] } = getFileEffects(name, args, shell.cwd ?? cwd);
      for (const path of deleted) addMark("delete", path, shell);
      for (const path of written) addMark("write", path, shell);
    }
  }

  function visitNode(node: SyntaxNode, shell: Shell, depth: number): void {
    if (depth > MAX_DEPTH || node.type === "Function") return;
    if (node.type === "Redirect" && isWordInList("> >> >| &> &>>", node.operator) && node.target) {
      for (const path of expandWord(node.target, shell)) addMark("write", path, shell);
    }
    const isChild = node.type === "Subshell" || node.type === "Script" || node.type === "Pipeline";
    const inner = isChild ? { ...shell } : shell;
    forEachChild(node, (child) => visitNode(child, inner, depth + 1));
    if (node.type === "Command" && node.name) {
      const words = [node.name, ...node.args].flatMap((word) =>
        word.type === "Word" ? expandWord(word, shell) : word.text,
      );
      analyzeCommand(words, shell, depth);
    }
  }

  visitNode(parse(command), { cwd }, 0);
  return [...marks.values()];
}

function changeDirectory({ cwd }: Shell, target = getHomeDirectory()): string | undefined {
  const isKnown = target !== "-" && !target.includes(UNKNOWN) && (cwd || target.startsWith("/"));
  return isKnown ? resolve(cwd ?? "/", target) : undefined;
}

/** Returns the expansion of a word, as far as it can be determined statically. */
function expandWord({ text, value, parts = [] }: Word, { cwd }: Shell): string[] {
  const types = parts.flatMap((part): string[] =>
    (part.type === "DoubleQuoted" ? part.parts : [part]).map(({ type }) => type),
  );
  if (!types.every((type) => isWordInList("Literal SingleQuoted AnsiCQuoted Glob", type))) return [value + UNKNOWN];
  const path = text === "~" || text.startsWith("~/") ? join(getHomeDirectory(), value.slice(1)) : value;
  if (!types.includes("Glob")) return [path];
  // `**` would walk a whole tree, and most shells read it as `*`.
  const glob = new Bun.Glob(path.replace(/\*+/g, "*"));
  const found: string[] = [];
  try {
    for (const match of cwd ? glob.scanSync({ cwd, onlyFiles: false }) : []) if (found.push(match) >= MAX_MARKS) break;
  } catch {
    // The command may create the directory first.
  }
  return found.length > 0 ? found : [value + UNKNOWN];
}
