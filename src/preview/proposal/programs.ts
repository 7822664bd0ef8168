import { getOperands, hasOption, isWordInList } from "../../source/words.ts";
import { fs } from "../../system/fs.ts";
import { basename, resolve } from "../../system/native-path.ts";

/** Appended to each word whose value is known only at run time. No path contains it. */
export const UNKNOWN = "\0";

interface Effects {
  written?: string[];
  deleted?: string[];
}

/** Returns the unresolved paths that the program `name` writes and deletes. */
export function getFileEffects(name: string, args: string[], cwd: string): Effects {
  if (isWordInList("rm rmdir unlink", name)) return { deleted: getFileOperands(args) };
  if (name === "tee") return { written: getFileOperands(args) };
  if (isWordInList("touch truncate", name)) return { written: getFileOperands(args, "-d -r -s -t") };
  if (isWordInList("mv cp", name)) return getTransferEffects(name, args, cwd);
  if (isWordInList("sed gsed perl", name)) return { written: findInPlaceFiles(name, args) };
  if (name === "git" && isWordInList("rm mv", args[0]) && !hasOption(args, "n", "--cached --dry-run")) {
    return getFileEffects(args[0] as string, args.slice(1), cwd);
  }
  return {};
}

function getFileOperands(args: string[], valueOptions = ""): string[] {
  const end = args.indexOf("--");
  return end < 0
    ? getOperands(args, valueOptions)
    : [...getOperands(args.slice(0, end), valueOptions), ...args.slice(end + 1)];
}

function getTransferEffects(name: string, args: string[], cwd: string): Effects {
  const sources = getFileOperands(args, "-t -S");
  const directory = args.includes("-t") ? args[args.indexOf("-t") + 1] : undefined;
  const target = directory ?? sources.pop();
  if (target === undefined) return {};
  const isDirectoryTarget =
    directory || sources.length > 1 || target.endsWith("/") || isDirectory(resolve(cwd, target));
  return {
    written: sources.map((source) =>
      isDirectoryTarget && !hasOption(args, "T") ? `${target}/${basename(source)}` : target,
    ),
    deleted: name === "mv" ? sources : [],
  };
}

function findInPlaceFiles(name: string, args: string[]): string[] {
  const isPerl = name === "perl";
  if (!args.some((arg) => (isPerl ? /^-[0-9alnpw]*i/ : /^(-[Enrsuz]*i|--in-place)/).test(arg))) return [];
  const takesScript = (arg = "") =>
    (isPerl ? /^-[0-9ailnpw]*[eE]$/ : /^(-[Enrsuz]*[ef]|--expression|--file)$/).test(arg);
  // The empty word is the suffix in BSD's `sed -i ''`.
  const words = getFileOperands(args.filter((arg, index) => arg !== "" && !takesScript(args[index - 1])));
  return args.some((arg) => takesScript(arg) || /^--(expression|file)=/.test(arg)) ? words : words.slice(1);
}

function isDirectory(path: string): boolean {
  return fs.existsSync(`${path}/.`);
}
