import { quoteShell } from "../system/quote.ts";
import { isWordInList, skipOptions } from "./words.ts";

/** What a launcher starts: a program, or shell text. */
export type Launch = ({ argv: string[] } | { script: string }) & {
  /** The launcher adds operands of its own, as `xargs` does. */
  addsOperands?: boolean;
};

interface Launcher {
  /** The subcommands that launch, where the program has others. */
  subcommands?: string;
  /** The options that take the next word. */
  valueOptions?: string;
  /** How many operands come before the program: a duration, a host, a container. */
  operandCount?: number;
  /** It joins its arguments and passes them to a shell. */
  joinsArguments?: boolean;
}

const CONTAINER: Launcher = {
  subcommands: "exec run",
  valueOptions:
    "-e -u -w -v -p -f --env --env-file --user --workdir --volume --name --network --platform --mount --entrypoint",
  operandCount: 1,
};
const NODE_PACKAGES = "-p -w -C -F --package --workspace --filter --dir --prefix --cwd";
const PYTHON_PACKAGES = "-p -C --python --with --from --extra --group --package --project --directory --env-file";
const CONDA: Launcher = { subcommands: "run", valueOptions: "-n -p -e --name --prefix --cwd --environment" };

const LAUNCHERS: Record<string, Launcher> = {
  env: { valueOptions: "-u -C --unset --chdir" },
  "cross-env": {},
  sudo: { valueOptions: "-u -g -C -D -h -p -R -T -U --user --group" },
  doas: { valueOptions: "-u -C" },
  timeout: { valueOptions: "-s -k --signal --kill-after", operandCount: 1 },
  gtimeout: { valueOptions: "-s -k --signal --kill-after", operandCount: 1 },
  time: { valueOptions: "-f -o --format --output" },
  nice: { valueOptions: "-n --adjustment" },
  ionice: { valueOptions: "-c -n" },
  stdbuf: { valueOptions: "-i -o -e" },
  flock: { valueOptions: "-w -E", operandCount: 1 },
  nohup: {},
  setsid: {},
  unbuffer: {},
  caffeinate: {},
  busybox: {},
  builtin: {},
  command: {},
  exec: { valueOptions: "-a" },
  "xvfb-run": { valueOptions: "-s -n -e -f" },
  xargs: { valueOptions: "-I -n -P -L -d -s -a -E" },
  parallel: { valueOptions: "-j -n -I", joinsArguments: true },
  eval: { joinsArguments: true },
  watch: { valueOptions: "-n --interval", joinsArguments: true },
  ssh: { valueOptions: "-i -p -o -l -F -J -L -R -D -E -b -c", operandCount: 1, joinsArguments: true },
  wsl: { valueOptions: "-d -u --cd" },
  npx: { valueOptions: NODE_PACKAGES },
  pnpx: { valueOptions: NODE_PACKAGES },
  bunx: { valueOptions: NODE_PACKAGES },
  corepack: {},
  npm: { subcommands: "exec x", valueOptions: NODE_PACKAGES },
  pnpm: { subcommands: "exec dlx", valueOptions: "-C -F --package --filter --dir" },
  yarn: { subcommands: "exec dlx", valueOptions: NODE_PACKAGES },
  bun: { subcommands: "x", valueOptions: NODE_PACKAGES },
  uv: { subcommands: "run", valueOptions: PYTHON_PACKAGES },
  uvx: { valueOptions: PYTHON_PACKAGES },
  poetry: { subcommands: "run", valueOptions: PYTHON_PACKAGES },
  pipenv: { subcommands: "run" },
  pipx: { subcommands: "run", valueOptions: "--spec --python" },
  pdm: { subcommands: "run", valueOptions: PYTHON_PACKAGES },
  hatch: { subcommands: "run" },
  conda: CONDA,
  mamba: CONDA,
  micromamba: CONDA,
  pixi: CONDA,
  bundle: { subcommands: "exec" },
  direnv: { subcommands: "exec", operandCount: 1 },
  rustup: { subcommands: "run", operandCount: 1 },
  docker: CONTAINER,
  podman: CONTAINER,
  "docker-compose": CONTAINER,
};

export function isShell(name: string | undefined): boolean {
  return isWordInList("bash sh zsh dash ksh ash fish pwsh powershell cmd", name);
}

export function isPython(name: string): boolean {
  return name === "py" || (name.startsWith("python") && !Number.isNaN(Number(name.slice(6))));
}

/** Returns the program or script that `argv` starts, if `argv` is a launcher. */
export function parseLaunch(argv: string[]): Launch | undefined {
  const [name = "", ...args] = argv;
  if (isShell(name) || name === "su") return parseShellScript(args);
  if (isPython(name)) return parsePythonModule(args);
  if (isWordInList("find fd fdfind", name))
    return parseFindActions(args, name === "find" ? "-exec -execdir" : "-x -X --exec");
  if (isWordInList("kubectl oc mise dotenv", name))
    return args.includes("--") ? parseProgram(getArgumentsAfter(args, "--")) : undefined;
  if (isWordInList("docker podman", name) && args[0] === "compose")
    return parseLaunch(["docker-compose", ...args.slice(1)]);
  if (!Object.hasOwn(LAUNCHERS, name) || (name === "command" && isWordInList("-v -V", args[0]))) return undefined;

  const { subcommands, valueOptions, operandCount, joinsArguments } = LAUNCHERS[name] as Launcher;
  let rest = skipOptions(args, valueOptions);
  if (subcommands && !isWordInList(subcommands, rest[0])) return undefined;
  if (subcommands) rest = skipOptions(rest.slice(1), valueOptions);
  if (operandCount) rest = skipOptions(rest.slice(operandCount), valueOptions);
  const launch = joinsArguments && rest.length > 0 ? { script: rest.join(" ") } : parseProgram(rest);
  return launch && { ...launch, addsOperands: name === "xargs" || name === "parallel" };
}

function parseProgram(words: string[]): Launch | undefined {
  const start = words.findIndex((word) => !word.includes("="));
  return start < 0 ? undefined : { argv: words.slice(start) };
}

function getArgumentsAfter(args: string[], word: string): string[] {
  return args.slice(args.indexOf(word) + 1);
}

/** `bash -euo pipefail -lc '…'`, `pwsh -Command …`, `cmd /c …`. */
function parseShellScript(args: string[]): Launch | undefined {
  const windows = args.find((arg) => isWordInList("-command /c", arg.toLowerCase()));
  if (windows) return { script: getArgumentsAfter(args, windows).join(" ") };
  const flag = args.find((arg) => arg[0] === "-" && arg[1] !== "-" && arg.length < 7 && arg.includes("c"));
  const script = flag && skipOptions(getArgumentsAfter(args, flag), "-o -O")[0];
  return script ? { script } : undefined;
}

function parsePythonModule(args: string[]): Launch | undefined {
  const index = args.indexOf("-m");
  return index >= 0 && skipOptions(args.slice(0, index), "-W -X").length === 0
    ? parseProgram(args.slice(index + 1))
    : undefined;
}

/** Several actions run as a list, so that `-exec echo {} \; -exec cat {} \;` is seen to read. */
function parseFindActions(args: string[], flags: string): Launch | undefined {
  const actions: string[][] = [];
  let action: string[] | undefined;
  for (const arg of args) {
    if (isWordInList(flags, arg)) {
      action = [];
      actions.push(action);
    } else if (arg === ";" || arg === "+") action = undefined;
    else action?.push(quoteShell(arg));
  }
  if (actions.length === 0) return undefined;
  return { script: actions.map((words) => words.join(" ")).join("; "), addsOperands: true };
}
