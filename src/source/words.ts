/** Returns whether `word` is in the space-separated `list`. Unlike a `Set`, a string costs nothing at start-up. */
export function isWordInList(list: string, word: string | undefined): boolean {
  if (!word || !list.includes(word) || word.includes(" ")) return false;
  return ` ${list} `.includes(` ${word} `);
}

export function getFileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** `node_modules/.bin/tsc`, `C:\bin\tsc.cmd` and `tsc@5` are all `tsc`. */
export function getProgramName(path: string): string {
  const name = getFileName(path);
  const version = name.indexOf("@", 1);
  if (version > 0) return name.slice(0, version);
  return isWordInList(".exe .cmd .bat", name.slice(-4).toLowerCase()) ? name.slice(0, -4) : name;
}

/** Returns `args` from the first operand on. `valueOptions` lists the options that consume the next word. */
export function skipOptions(args: string[], valueOptions = ""): string[] {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (arg === "--") return args.slice(index + 1);
    if (!isOption(arg)) return args.slice(index);
    if (isWordInList(valueOptions, arg)) index++;
  }
  return [];
}

/** Returns the arguments that are neither options nor option values. */
export function getOperands(args: string[], valueOptions = ""): string[] {
  return args.filter((arg, index) => !isOption(arg) && arg !== "-" && !isWordInList(valueOptions, args[index - 1]));
}

/** Returns whether `args` has one of `longOptions`, or a cluster such as `-rn` with one of `letters`. */
export function hasOption(args: string[], letters: string, longOptions = ""): boolean {
  return args.some((arg) => {
    if (!isOption(arg)) return false;
    return arg[1] === "-"
      ? isWordInList(longOptions, arg.split("=", 1)[0])
      : [...letters].some((letter) => arg.includes(letter));
  });
}

const GLOBAL_OPTIONS = "-C -c -n -H --git-dir --work-tree --namespace --context --kubeconfig --prefix --filter --cwd";

/** Returns the subcommand and its arguments: `git -C repo log -3` gives `log -3`. */
export function getSubcommand(argv: string[]): string[] {
  return skipOptions(argv.slice(argv[1]?.startsWith("+") ? 2 : 1), GLOBAL_OPTIONS);
}

/**
 * Like `getSubcommand`, for programs with more value options than `GLOBAL_OPTIONS` lists. A word that follows an option
 * is taken for its value unless it is in `subcommands`: `-f prod.yml config` gives `config`.
 */
export function findSubcommand(args: string[], subcommands: string): string[] {
  const index = args.findIndex((arg, index) => {
    const previous = args[index - 1] ?? "";
    if (isOption(arg) || arg[0] === "+" || isWordInList(GLOBAL_OPTIONS, previous)) return false;
    return !isOption(previous) || previous.includes("=") || isWordInList(subcommands, arg);
  });
  return index < 0 ? [] : args.slice(index);
}

function isOption(arg: string): boolean {
  return arg.length > 1 && arg[0] === "-";
}
