import { join } from "pathe";
import { UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { createDamagedError, type Store } from "./store.ts";
import { toRawBytes } from "./work-tree.ts";

/** Input and output have one character for each byte. */
interface GitOptions {
  input?: string;
  /** An index file of the store. */
  index?: string;
  /** Runs in the user's repository, with their configuration. Only for commands that write and run nothing. */
  asUser?: boolean;
  env?: Record<string, string>;
}

// No configuration but the store's own applies to it. These variables say where the user's is.
const USER_VARIABLES = /^(HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

// The file takes precedence over every .gitattributes, so that bytes are stored as they are.
const ATTRIBUTES = "* -text !eol !crlf !filter !ident !working-tree-encoding !diff\n";

/** The failures of git that come from the work tree or the system, and not from the store's data. */
const ENVIRONMENT_FAILURE =
  /unable to (process|index|stat|create)|no space|quota|read-only|permission|too many open|out of memory|input\/output/i;

let program: string | null | undefined;

export function createGitDir({ directory, root }: Store): void {
  const gitDir = join(directory, "git");
  for (const name of ["objects", "refs", "info"]) fs.mkdirSync(join(gitDir, name), { recursive: true });
  const config = `[core]
    repositoryFormatVersion = 0
    fileMode = ${process.platform !== "win32"}
    ignoreCase = ${fs.existsSync(`${root}/.GIT`)}
    protectNTFS = ${process.platform === "win32"}
    longPaths = true
    quotePath = false
    looseCompression = 1
  [index]
    version = 4
  [splitIndex]
    sharedIndexExpire = 1.hour.ago\n`;
  fs.writeFileSync(join(gitDir, "config"), config);
  fs.writeFileSync(join(gitDir, "info/attributes"), ATTRIBUTES);
  fs.writeFileSync(join(gitDir, "HEAD"), "ref: refs/heads/unused\n");
}

export function runGitForBytes(store: Store, args: string[], call: GitOptions = {}): Buffer {
  const run = spawnGitSync(store, args, call);
  checkExitCode(store, args, call, run.exitCode, run.stderr.toString());
  return run.stdout;
}

/** Returns undefined if git exits with an error. */
export function tryGit(store: Store, args: string[]): Buffer | undefined {
  const run = spawnGitSync(store, args, {});
  return run.success ? run.stdout : undefined;
}

function spawnGitSync(store: Store, args: string[], call: GitOptions): Bun.SyncSubprocess<"pipe", "pipe"> {
  return Bun.spawnSync(buildGitArgv(args, call), { ...buildSpawnOptions(store, call), stdout: "pipe", stderr: "pipe" });
}

export function runGit(store: Store, args: string[], call: GitOptions = {}): string {
  return runGitForBytes(store, args, call).toString("latin1");
}

/** Spawns git immediately, so that it runs concurrently with the caller. */
export async function runGitAsync(store: Store, args: string[], call: GitOptions = {}): Promise<string> {
  const child = Bun.spawn(buildGitArgv(args, call), {
    ...buildSpawnOptions(store, call),
    stdout: "pipe",
    stderr: "pipe",
  });
  const [stdout, exitCode] = await Promise.all([child.stdout.bytes(), child.exited]);
  if (exitCode !== 0) checkExitCode(store, args, call, exitCode, await child.stderr.text());
  return Buffer.from(stdout).toString("latin1");
}

/** Starts a git that outlives pith and writes to the file `output`. A failure is not reported. */
export function spawnDetachedGit(store: Store, args: string[], index: string, output: string): void {
  const options = buildSpawnOptions({ ...store, deadline: undefined }, { index });
  const stdout = fs.openSync(output, "w", 0o600);
  Bun.spawn(buildGitArgv(args, {}), { ...options, stdout, stderr: "ignore" }).unref();
  fs.closeSync(stdout);
}

/** The fields of `-z` output. */
export function splitFields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function joinFields(values: string[]): string {
  return values.map((value) => `${value}\0`).join("");
}

/** The milliseconds left, if there is a deadline. Throws once it has passed. */
export function getRemainingMs({ deadline, root }: Store): number | undefined {
  if (deadline === undefined) return undefined;
  const left = Math.floor(deadline - performance.now());
  if (left <= 0) throw new Error(`the snapshot of ${root} took longer than turns.deadlineMs`);
  return left;
}

function buildGitArgv(args: string[], { asUser }: GitOptions): string[] {
  program ??= Bun.which("git");
  if (!program) throw new UserError("turns need git, which is not on PATH");
  return asUser ? [program, "-c", "core.fsmonitor=", ...args] : [program, ...args];
}

function buildSpawnOptions(store: Store, { input, index, asUser, env }: GitOptions) {
  const storeEnv = {
    HOME: store.directory,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_DIR: join(store.directory, "git"),
    GIT_INDEX_FILE: index,
  };
  const getUserEnv = () => ({
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => USER_VARIABLES.test(name))),
    GIT_DIR: `${store.root}/.git`,
    // A partial clone would fetch what it lacks.
    GIT_ALLOW_PROTOCOL: "",
  });
  const { PATH, SystemRoot } = process.env;
  return {
    cwd: store.root,
    env: { ...(asUser ? getUserEnv() : storeEnv), PATH, SystemRoot, GIT_WORK_TREE: store.root, GIT_FLUSH: "0", ...env },
    stdin: input ? toRawBytes(input) : ("ignore" as const),
    timeout: getRemainingMs(store),
    killSignal: "SIGKILL",
  };
}

function checkExitCode(
  store: Store,
  [command]: string[],
  { asUser }: GitOptions,
  exitCode: number | null,
  stderr: string,
): void {
  if (exitCode === 0 || (exitCode === 1 && command === "check-ignore")) return;
  getRemainingMs(store);
  if (!asUser && stderr && !ENVIRONMENT_FAILURE.test(stderr))
    throw createDamagedError(store, "its git data is missing or corrupt");
  throw new UserError(`git ${command} failed: ${stderr.trim().split("\n").at(-1) || "it was killed"}`);
}
