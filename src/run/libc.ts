import { dlopen } from "bun:ffi";

// The system calls that Bun has no API for. musl resolves glibc's library name too. Not for Windows.

const POLLIN = 1;
const POLLOUT = 4;
const POLLERR_OR_HUP = 8 | 16;
const RLIMIT_CORE = 4;
const SIG_DFL = 0;
const SIG_IGN = 1;

const { symbols } = dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", {
  pipe: { args: ["ptr"], returns: "i32" },
  poll: { args: ["ptr", "u32", "i32"], returns: "i32" },
  sigaction: { args: ["i32", "ptr", "ptr"], returns: "i32" },
  signal: { args: ["i32", "usize"], returns: "usize" },
  setrlimit: { args: ["i32", "ptr"], returns: "i32" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  getpgrp: { args: [], returns: "i32" },
});

/** A real pipe. Bun's own "pipe" is a socket, on which `echo x > /dev/stderr` fails. */
export function createPipe(): { read: number; write: number } {
  const fds = new Int32Array(2);
  if (symbols.pipe(fds) !== 0) throw new Error("could not create a pipe");
  return { read: fds[0] as number, write: fds[1] as number };
}

/** Returns those of `fds` that have data or have ended. Returns none after a signal or `timeoutMs`. */
export function waitForReadable(fds: number[], timeoutMs: number): number[] {
  // struct pollfd { int fd; short events; short revents; }
  const polled = new Int32Array(fds.flatMap((fd) => [fd, POLLIN]));
  if (symbols.poll(polled, fds.length, timeoutMs) <= 0) return [];
  return fds.filter((_, index) => (polled[index * 2 + 1] as number) >>> 16 !== 0);
}

/** Whether the reader of a pipe or socket has gone, found out without writing to it. */
export function hasLostReader(fd: number): boolean {
  const polled = new Int32Array([fd, POLLOUT]);
  return symbols.poll(polled, 1, 0) > 0 && (((polled[1] as number) >>> 16) & POLLERR_OR_HUP) !== 0;
}

export function isSignalIgnored(signal: number): boolean {
  // The handler comes first in struct sigaction, on every supported system.
  const action = new Uint32Array(64);
  return symbols.sigaction(signal, null, action) === 0 && action[0] === SIG_IGN && action[1] === 0;
}

/** Whether keys pressed at the terminal signal this process's group. */
export function isInForeground(): boolean {
  return [0, 1, 2].some((fd) => symbols.tcgetpgrp(fd) === symbols.getpgrp());
}

/** Terminates with `signal`, bypassing Bun's handlers, and without a core file that would overwrite the command's. */
export function exitWithSignal(signal: number): void {
  symbols.setrlimit(RLIMIT_CORE, new BigUint64Array(2));
  symbols.signal(signal, SIG_DFL);
  process.kill(process.pid, signal);
}
