import { isPython } from "./launchers.ts";
import { getOperands, getSubcommand, hasOption, isWordInList } from "./words.ts";

const PRINTERS =
  "cat tac nl bat batcat less more most pr fold fmt expand unexpand rev paste cut column iconv pygmentize " +
  "zcat gzcat bzcat xzcat zstdcat zless xxd od hexdump hd strings base64 head tail ghead gtail";
const STREAM_EDITORS = "sed gsed awk gawk mawk nawk";

/** Returns whether the program prints its files, or else its input, essentially unchanged. */
export function isPrinter(name: string): boolean {
  return isWordInList(PRINTERS, name) || isWordInList(STREAM_EDITORS, name);
}

/** Returns the file operands of a printer. With none, it reads its standard input. */
export function getPrintedFiles([name = "", ...args]: string[]): string[] {
  if (isWordInList(STREAM_EDITORS, name)) {
    const words = getOperands(args, "-e -f -v -F --expression --file");
    return args.some((arg) => isWordInList("-e -f --expression --file", arg)) ? words : words.slice(1);
  }
  if (isWordInList("head tail ghead gtail", name)) return getOperands(args, "-n -c -s --lines --bytes --pid");
  if (isWordInList("cut paste column fold iconv", name)) return getOperands(args, "-d -f -c -b -s -w");
  return getOperands(args, name === "nl" ? "-b -n -s -v -w" : "");
}

export function editsFileInPlace([name = "", ...args]: string[]): boolean {
  if (isWordInList("sed gsed perl ruby", name)) return args.some((arg) => /^(?:-[nprsE0]*i|--in-place)/.test(arg));
  return isWordInList(STREAM_EDITORS, name) && args.includes("inplace");
}

/** Returns whether `argv` reads a file without being a printer. `script` is its here-document. */
export function readsFileIndirectly(argv: string[], script = ""): boolean {
  const [name = "", ...args] = argv;
  if (name.toLowerCase() === "gc" || name.includes("::ReadAll")) return true;
  if (name === "cp") return args.includes("/dev/stdout");
  // In bash, `type` looks up a program, and a program's name has no dot.
  if (name.toLowerCase() === "type") return args.some((arg) => arg.includes(".") || arg.includes("/"));
  if (isWordInList("git hg svn jj", name)) return readsRevision(getSubcommand(argv));
  if (name === "dd") return args.some((arg) => arg.startsWith("if=")) && !args.some((arg) => arg.startsWith("of="));
  if (name === "unzip") return hasOption(args, "pc");
  if (name === "tar") return hasOption(getTarOptions(argv), "O", "--to-stdout");
  if (isWordInList("gzip gunzip xz bzip2 zstd", name)) return hasOption(args, "c", "--stdout");
  if (isWordInList("perl ruby", name) && args.some((arg) => /^-[0-9alw]*[np][alwe]*$/.test(arg)))
    return args.length > 2;
  if (isPython(name) || isWordInList("node bun deno ruby perl php", name)) {
    const inline = args.findIndex((arg) => isWordInList("-c -e -p -r --eval --print eval", arg));
    if (inline >= 0) return printsFile(args[inline + 1] ?? "", isWordInList("-p --print", args[inline]));
    return script !== "" && printsFile(script, false);
  }
  return false;
}

/** tar's first argument is a cluster of options even without a dash. */
export function getTarOptions([, first = "", ...rest]: string[]): string[] {
  return [first[0] === "-" ? first : `-${first}`, ...rest];
}

function readsRevision([verb, ...args]: string[]): boolean {
  if (verb === "show") return getOperands(args, "--format --pretty").some((arg) => arg.includes(":"));
  return isWordInList("cat-file cat blame annotate", verb) || (verb === "file" && args[0] === "show");
}

/** Returns whether the script reads a file, prints, and writes no file. A script that writes is an edit. */
function printsFile(source: string, printsResult: boolean): boolean {
  return (
    /\bopen\(|read_text\(|readFile|readTextFile|\.file\(|File\.read|file_get_contents|sys\.stdin|getsource|linecache/.test(
      source,
    ) &&
    (printsResult || /\b(?:print|puts|echo|console\.log|stdout)/.test(source)) &&
    !/(?<!stdout)\.write\(|write_text\(|writeFile|File\.write/.test(source)
  );
}

/** Log files are not edited, so the exact text of their end is not needed. */
export function isLogFile(path: string): boolean {
  return /\.log(?:\.\d+)?$|^\/var\/log\/|(?:^|\/)nohup\.out$/.test(path);
}
