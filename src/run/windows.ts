import type { Subprocess } from "bun";
import type { Receiver, RunningCommand } from "./platform.ts";

const TICK_MS = 25;
/** How long to wait for output once the command has ended, when something that it started still holds the pipes. */
const LINGER_MS = 200;

export function startCommand(argv: string[], receivers: Receiver[], onSignal: () => void): RunningCommand {
  const output = receivers.length > 0 ? "pipe" : "inherit";
  const child = Bun.spawn(argv, { stdio: ["inherit", output, output] });
  // The console sends Ctrl-C to the command itself.
  process.on("SIGINT", onSignal);

  async function readOutput(onTick: () => void): Promise<void> {
    const ticker = setInterval(onTick, TICK_MS);
    const streams = Promise.all([
      feedReceiver(child.stdout, receivers[0]),
      feedReceiver(child.stderr, receivers.at(-1)),
    ]);
    await child.exited;
    await Promise.race([streams, Bun.sleep(LINGER_MS)]);
    clearInterval(ticker);
  }
  return { child, readOutput, detachPipes() {} };
}

export function exitWithChildStatus(child: Subprocess): never {
  process.exit(child.exitCode ?? 1);
}

async function feedReceiver(
  stream: ReadableStream<Uint8Array> | undefined,
  receive: Receiver | undefined,
): Promise<void> {
  if (!stream || !receive) return;
  for await (const chunk of stream) if (!receive(chunk)) return;
}
