import { createSandbox } from "../support/pith.ts";
import { buildPithCall, CORPUS, createPrinter, measurePeakMb, printRows, writePayloadFile } from "./speed-inputs.ts";
import { compareTimings, createProcessTimer } from "./timing.ts";

const sandbox = createSandbox();
const mixed = CORPUS.map(({ output }) => output).join("");
const rows = [["wrap over mixed real output", "ms", "grep ms", "x grep", "peak MB"]];

for (const megabytes of [30, 300]) {
  const program = createPrinter(sandbox, `mixed-${megabytes}`, Buffer.alloc(megabytes * 1e6, mixed));
  const wrap = buildPithCall(sandbox, ["wrap", "--", program]);
  const grep = createProcessTimer(["sh", "-c", `${program} | grep -ciE 'error|fail|panic|warn'`], {
    cwd: sandbox.cwd,
    env: sandbox.env,
  });
  const ms = await compareTimings({ wrap, grep }, { rounds: 3, warmup: 1 });
  rows.push([
    `${megabytes} MB`,
    ms.wrap,
    ms.grep,
    ms.wrap / ms.grep,
    String(await measurePeakMb(sandbox, ["wrap", "--", program])),
  ]);
}
printRows(rows);

const ascii = mixed.replace(/[^\0-\x7f]/g, "?");
const payloads = [["A 100 MB hook payload", "peak MB"]];
for (const [name, text] of Object.entries({ ASCII: ascii, "with other characters": mixed })) {
  // The escapes in JSON add about 6%.
  const payload = writePayloadFile(sandbox, { command: "./run", output: Buffer.alloc(94e6, text).toString() });
  payloads.push([name, String(await measurePeakMb(sandbox, ["hook", "codebuddy"], payload))]);
}
console.log();
printRows(payloads);
