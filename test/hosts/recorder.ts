// Stands in for the binary, to show what an adapter makes of a real host: it appends each neutral event to a log, and
// answers an edit of `<name>.<decision>` with that decision where the adapter offers it. The real binary does the rest.
// Usage: recorder.ts <log> <binary> hook <host> [event] --with feature,…
import { appendFileSync } from "node:fs";

const [log, binary, ...args] = process.argv.slice(2);
const host = (await import(`../../plugins/${args[1]}.ts`)).default;
const source = await Bun.stdin.bytes();
const payload = JSON.parse(Buffer.from(source).toString());
const call = { event: args[2] === "--with" ? undefined : args[2], features: args.at(-1).split(","), binary };

const event = host.read(payload, call);
if (event) appendFileSync(log, `${JSON.stringify(event)}\n`);
const kind = event?.decisions?.find((decision) => event.edits?.[0].path?.endsWith(`.${decision}`));
if (kind)
  console.log(JSON.stringify(host.reply({ decision: { kind, reason: "The reviewer's words" } }, payload, call)));
else Bun.spawnSync([binary, ...args], { stdin: source, stdout: "inherit" });
