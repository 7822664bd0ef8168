import type { Subprocess } from "bun";
import { getErrorCode } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { createPipe, exitWithSignal, isInForeground, isSignalIgnored } from "./libc.ts";
import { drainPipes, relayPipes } from "./pipes.ts";
import type { Receiver, RunningCommand } from "./platform.ts";

type Stdio = number | "inherit" | "ignore";

const isMac = process.platform === "darwin";
const FORWARDED_SIGNALS = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGTERM: 15,
  SIGUSR1: isMac ? 30 : 10,
  SIGUSR2: isMac ? 31 : 12,
};

export function startCommand(argv: string[], receivers: Receiver[], onSignal: () => void): RunningCommand {
  const extraFds = listInheritedFds(argv);
  const pipes = receivers.map((receive, index) => ({ ...createPipe(), target: index + 1, receive, isOpen: true }));
  const stdio: Stdio[] = ["inherit", pipes[0]?.write ?? "inherit", pipes.at(-1)?.write ?? "inherit", ...extraFds];

  const ignoredSignals: number[] = [];
  for (const [name, number] of Object.entries(FORWARDED_SIGNALS) as [NodeJS.Signals, number][]) {
    if (isSignalIgnored(number)) ignoredSignals.push(number);
    else process.on(name, () => forwardSignal(name));
  }
  function forwardSignal(signal: NodeJS.Signals): void {
    // The terminal has signalled the command itself, and many tools take a second Ctrl-C to mean "skip the clean-up".
    if (!((signal === "SIGINT" || signal === "SIGQUIT") && isInForeground())) child.kill(signal);
    onSignal();
  }

  const child = spawnCommand(argv, stdio, ignoredSignals);
  for (const pipe of pipes) fs.closeSync(pipe.write);
  return { child, readOutput: (onTick) => drainPipes(pipes, child, onTick), detachPipes: () => relayPipes(pipes) };
}

export function exitWithChildStatus(child: Subprocess): never {
  if (child.exitCode !== null) process.exit(child.exitCode);
  const name = child.signalCode as NodeJS.Signals | number;
  const signal = typeof name === "number" ? name : process.getBuiltinModule("node:os").constants.signals[name];
  exitWithSignal(signal);
  process.exit(128 + signal);
}

function spawnCommand(argv: string[], stdio: Stdio[], ignoredSignals: number[]): Subprocess {
  const options = { stdio: stdio as [Stdio, Stdio, Stdio], ...(stdio.length > 3 && { env: getOriginalEnvironment() }) };
  // Bun resets every signal in a child, which would undo `nohup`.
  const prelude = ignoredSignals.length > 0 ? `trap '' ${ignoredSignals.join(" ")}; ` : "";
  const shellArgv = ["/bin/sh", "-c", `${prelude}exec "$@"`, "pith", ...argv];
  if (prelude) return Bun.spawn(shellArgv, options);
  try {
    return Bun.spawn(argv, options);
  } catch (error) {
    if (getErrorCode(error) === "ENOENT" && !existsOnPath(argv[0] ?? "")) throw error;
    // A shell also runs a script that has no #! line, and tells a missing program from one that may not be run.
    if (!["ENOENT", "ENOEXEC", "EACCES", "ENOTDIR"].includes(getErrorCode(error) ?? "")) throw error;
    return Bun.spawn(shellArgv, options);
  }
}

/** Bun removes Node's IPC variables from its environment at startup. They name a descriptor that the command inherits. */
function getOriginalEnvironment(): NodeJS.ProcessEnv {
  const entries = isMac ? [] : fs.readFileSync("/proc/self/environ", "utf8").split("\0");
  const channelEntries = entries.filter((entry) => entry.startsWith("NODE_CHANNEL_")).map((entry) => entry.split("="));
  return { ...process.env, ...Object.fromEntries(channelEntries) };
}

/** Returns whether a file has the program's name, even one that is not executable. */
function existsOnPath(program: string): boolean {
  const paths = program.includes("/")
    ? [program]
    : process.env.PATH?.split(":").map((directory) => `${directory || "."}/${program}`);
  return paths?.some((path) => fs.existsSync(path)) ?? true;
}

/** Returns the descriptors from 3 up that pith inherited, as in `diff <(a) <(b)`. Bun would close them. */
function listInheritedFds(argv: string[]): Stdio[] {
  // On macOS Bun's own kqueue cannot be told from a pipe, so there only those that the command names are passed.
  const candidates = isMac ? (argv.join(" ").match(/(?<=\/dev\/fd\/)\d+/g) ?? []) : listOpenFds();
  const stdio: Stdio[] = [];
  for (const fd of candidates.map(Number)) if (fd > 2 && isInheritable(fd)) stdio[fd - 3] = fd;
  return Array.from(stdio, (fd) => fd ?? "ignore");
}

function listOpenFds(): string[] {
  return fs.existsSync("/proc/self/fd") ? fs.readdirSync("/proc/self/fd") : [];
}

/** Bun's own descriptors (epoll, eventfd) have no file type. */
function isInheritable(fd: number): boolean {
  try {
    return (fs.fstatSync(fd).mode & fs.constants.S_IFMT) !== 0;
  } catch {
    // The listing's own descriptor, closed by now.
    return false;
  }
}
