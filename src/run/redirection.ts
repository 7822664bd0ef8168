import type { Stats } from "node:fs";
import { isWordInList } from "../source/words.ts";
import { fs } from "../system/fs.ts";
import { STDERR, STDOUT } from "../system/io.ts";

const SHELLS = "sh bash dash zsh ksh mksh ash fish csh tcsh busybox nu pwsh";
const MAX_ANCESTOR_COUNT = 32;
const O_APPEND = fs.constants.O_APPEND;

/**
 * Returns whether a shell has redirected stdout to a file or piped it to another program, so that its reader is not a
 * model. A host that captures the output into a file or a pipe of its own does not count.
 */
export function isStdoutRedirected(): boolean {
  const stdout = fs.fstatSync(STDOUT);
  if (!stdout.isFile() && !stdout.isFIFO()) return false;
  const sharesStderr = isSameFile(stdout, fs.fstatSync(STDERR));
  // Without /proc only this is known: a host captures both streams, and `> file` takes one.
  if (!fs.existsSync("/proc/self/fd")) return stdout.isFile() && !sharesStderr;

  const owner = findStdoutOwner(stdout);
  if (owner && isWordInList(SHELLS, owner.name)) return true;
  if (!stdout.isFile()) return false;
  // A shell may also redirect and then replace itself with pith, which leaves no trace of it. A host either still has
  // the file open, or appends both streams to it.
  return !(owner && hasFileOpen(owner.pid, stdout)) && !(sharesStderr && isAppending(STDOUT));
}

/** Returns the nearest ancestor whose own stdout is another file: the process that chose pith's. */
function findStdoutOwner(stdout: Stats): { pid: number; name: string } | undefined {
  for (let pid = process.ppid, count = 0; pid > 0 && count < MAX_ANCESTOR_COUNT; count++) {
    try {
      const [, name = "", parent] = /\((.*)\) \S+ (\d+)/s.exec(fs.readFileSync(`/proc/${pid}/stat`, "latin1")) ?? [];
      if (!isSameFile(stdout, fs.statSync(`/proc/${pid}/fd/1`, { throwIfNoEntry: false }))) return { pid, name };
      pid = Number(parent);
    } catch {
      // The ancestor has exited, or belongs to another user.
      return undefined;
    }
  }
  return undefined;
}

function hasFileOpen(pid: number, file: Stats): boolean {
  const directory = `/proc/${pid}/fd`;
  return fs
    .readdirSync(directory)
    .some((fd) => isSameFile(file, fs.statSync(`${directory}/${fd}`, { throwIfNoEntry: false })));
}

function isAppending(fd: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(fs.readFileSync(`/proc/self/fdinfo/${fd}`, "latin1"))?.[1];
  return (Number.parseInt(flags ?? "0", 8) & O_APPEND) !== 0;
}

/** Windows gives pipes and consoles the inode 0, which identifies nothing. */
export function isSameFile(a: Stats, b: Stats | undefined): boolean {
  return a.ino !== 0 && a.ino === b?.ino && a.dev === b.dev;
}
