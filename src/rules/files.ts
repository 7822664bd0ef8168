import { join } from "pathe";
import { findProjectDirectory } from "../settings/files.ts";
import { getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getConfigDirectory } from "../system/paths.ts";
import type { RuleScope } from "./types.ts";

const MAX_ENTRIES = 1000;
const MAX_DEPTH = 4;
const MAX_FILE_BYTES = 64 * 1024;
const MAX_TOTAL_BYTES = 2 * 1024 * 1024;

export interface RuleFile {
  path: string;
  scope: RuleScope;
  content?: unknown;
  /** Why it was not read. */
  problem?: string;
  /** The text that would not parse. */
  source?: string;
}

/** The user's rule files, then the project's, each in the order of their names. */
export function readRuleFiles(cwd: string): RuleFile[] {
  const project = findProjectDirectory(cwd);
  return [
    ...readRuleDirectory(join(getConfigDirectory(), "rules"), "user"),
    ...(project ? readRuleDirectory(join(project, "rules"), "project") : []),
  ];
}

function readRuleDirectory(root: string, scope: RuleScope): RuleFile[] {
  if (!fs.existsSync(root)) return [];
  const files: RuleFile[] = [];
  let entries = 0;
  let bytes = 0;

  function visitPath(
    path: string,
    found: { isSymbolicLink(): boolean; isDirectory(): boolean; isFile(): boolean },
    depth: number,
  ): void {
    // A repository could link to a file of the user's, or to one in /proc that never ends. Users link their own dotfiles.
    if (found.isSymbolicLink() && scope === "project") throw new Error("is a link, and a project's rules may not be");
    const kind = found.isSymbolicLink() ? fs.statSync(path) : found;
    if (kind.isDirectory()) {
      if (depth > MAX_DEPTH) throw new Error(`is more than ${MAX_DEPTH} directories deep`);
      for (const entry of fs.readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
        if (isOverLimit()) return;
        entries++;
        if (entry.name[0] !== ".") catchProblem(`${path}/${entry.name}`, (inner) => visitPath(inner, entry, depth + 1));
      }
    } else if (isRuleName(path)) {
      if (!kind.isFile()) throw new Error("is not a regular file");
      const { size } = fs.statSync(path);
      if (size > MAX_FILE_BYTES) throw new Error(`is larger than 64 KB: ${size} bytes`);
      bytes += size;
      files.push({ path, scope, ...parseRuleFile(readText(path)) });
    }
  }

  function catchProblem(path: string, action: (path: string) => void): void {
    try {
      action(path);
    } catch (error) {
      files.push({ path, scope, problem: getErrorMessage(error) });
    }
  }

  const isOverLimit = (): boolean => entries > MAX_ENTRIES || bytes > MAX_TOTAL_BYTES;
  catchProblem(root, () => visitPath(root, fs.lstatSync(root), 0));
  // Some of the rules without the rest could be worse than none: a later one may turn an earlier one off.
  return isOverLimit()
    ? [{ path: root, scope, problem: `holds more than ${MAX_ENTRIES} files or 2 MB, so none is read` }]
    : files;
}

/** tokenjuice keeps its schema and its test data beside its rules. */
function isRuleName(path: string): boolean {
  return path.endsWith(".json") && !path.endsWith(".schema.json") && !path.endsWith(".fixture.json");
}

/** As people save JSON: with comments or trailing commas. */
function parseRuleFile(source: string): Pick<RuleFile, "content" | "problem" | "source"> {
  if (source.trim() === "") return { problem: "is empty" };
  try {
    return { content: Bun.JSONC.parse(source) };
  } catch {
    return { problem: "is not valid JSON", source };
  }
}
