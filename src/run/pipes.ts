import type { Subprocess } from "bun";
import { fs } from "../system/fs.ts";
import { hasLostReader, waitForReadable } from "./libc.ts";
import type { Receiver } from "./platform.ts";

export interface Pipe {
  read: number;
  /** The descriptor of pith that receives this pipe's bytes. */
  target: number;
  isOpen: boolean;
  receive: Receiver;
}

const TICK_MS = 25;
/** As large as a pipe can grow, so that one read empties it. */
const BUFFER_BYTES = 1 << 20;

/** Reads until the command ends. Blocking reads, with a turn of the event loop each tick, start far faster than streams. */
export async function drainPipes(pipes: Pipe[], child: Subprocess, onTick: () => void): Promise<void> {
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  let nextTick = Date.now() + TICK_MS;
  while (pipes.some(({ isOpen }) => isOpen)) {
    if (readOnce(pipes, buffer, TICK_MS) && Date.now() < nextTick) continue;
    await new Promise(setImmediate);
    if (child.exitCode !== null || child.signalCode !== null) {
      // Once for the command's last bytes, and once to see whether anything else still holds the pipe.
      readOnce(pipes, buffer, 0);
      readOnce(pipes, buffer, 0);
      return;
    }
    onTick();
    // While everything is being cut, no write would ever fail.
    for (const pipe of pipes) if (pipe.isOpen && hasLostReader(pipe.target)) closePipe(pipe);
    nextTick = Date.now() + TICK_MS;
  }
  // A command can close its output and run on.
  const ticker = setInterval(onTick, TICK_MS);
  await child.exited;
  clearInterval(ticker);
}

/** A pipe that is still open belongs to a `server &`, which would die of SIGPIPE without a reader. */
export function relayPipes(pipes: Pipe[]): void {
  for (const { read, target, isOpen } of pipes) {
    if (!isOpen) continue;
    const cat = Bun.which("cat", { PATH: `/bin:/usr/bin:${process.env.PATH}` }) ?? "cat";
    Bun.spawn([cat], { stdio: [read, target, "ignore"], cwd: "/", detached: true }).unref();
  }
}

function readOnce(pipes: Pipe[], buffer: Buffer, timeoutMs: number): boolean {
  const isOpen = pipes.filter((pipe) => pipe.isOpen);
  if (isOpen.length === 0) return false;
  const readable = waitForReadable(
    isOpen.map(({ read }) => read),
    timeoutMs,
  );
  for (const pipe of isOpen) {
    if (!readable.includes(pipe.read)) continue;
    const size = fs.readSync(pipe.read, buffer);
    if (size === 0 || !pipe.receive(buffer.subarray(0, size))) closePipe(pipe);
  }
  return readable.length > 0;
}

/** If the command is still writing, it gets the SIGPIPE that pith's reader would have caused. */
function closePipe(pipe: Pipe): void {
  fs.closeSync(pipe.read);
  pipe.isOpen = false;
}
