import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatTable } from "../../src/system/terminal.ts";
import { PITH, ROOT } from "../support/pith.ts";
import { createProcessTimer } from "./timing.ts";

export const CORPUS = readdirSync(join(ROOT, "test/corpus"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ parentPath, name }) => ({
    ...JSON.parse(readFileSync(join(parentPath, name, "case.json"), "utf8")),
    output: readFileSync(join(parentPath, name, "output.txt"), "utf8"),
  }));

/** Every test run in the corpus of about 30 KB, so that no one runner decides the figure. */
export const TEST_RUNS = CORPUS.filter(
  ({ family, output }) => family === "test" && Math.abs(output.length - 30_000) < 7000,
);

const POST_TOOL = JSON.parse(
  readFileSync(join(ROOT, "test/fixtures/payloads/codebuddy/PostToolUse.shell-ok.json"), "utf8"),
);

/** A file with a host's payload for a finished shell call. */
export function writePayloadFile(sandbox, { command, output, exitCode = 0 }) {
  const payload = {
    ...POST_TOOL,
    cwd: sandbox.cwd,
    tool_input: { command },
    tool_response: { ...POST_TOOL.tool_response, stdout: output, stderr: "", exitCode },
  };
  return Bun.file(sandbox.write(`payloads/${crypto.randomUUID()}.json`, JSON.stringify(payload)));
}

export function buildPithCall(sandbox, args, options) {
  return createProcessTimer([PITH, ...args], { cwd: sandbox.cwd, env: sandbox.env, ...options });
}

/** A case that runs the post hook, and that fails if the hook answers when it should not, or the reverse. */
export function buildHookCall(sandbox, call, { compacts }) {
  const run = buildPithCall(sandbox, ["hook", "codebuddy"], { stdin: writePayloadFile(sandbox, call) });
  return () => {
    const result = run();
    if (result.stdout.length > 0 !== compacts) throw new Error(`The hook's answer was unexpected: ${result.stdout}`);
    return result;
  };
}

/** A program in the project that prints a file. pith would leave `cat` itself alone. */
export function createPrinter(sandbox, name, content) {
  sandbox.write(`project/${name}.out`, content);
  return sandbox.write(`project/${name}`, `#!/bin/sh\nexec cat ${name}.out\n`, { mode: 0o755 });
}

/** By GNU time: a child of this process would start its count from this process's own peak. */
export async function measurePeakMb(sandbox, args, stdin) {
  const { stderr } = await sandbox.run(["time", "--format=%M", PITH, ...args], { stdin: await stdin?.bytes() });
  return Math.round((Number(stderr.trim().split("\n").at(-1)) * 1024) / 1e6);
}

export function printRows(rows) {
  const cell = (value) => (typeof value === "number" ? value.toFixed(value < 100 ? 2 : 0) : (value ?? ""));
  console.log(formatTable(rows.map((row) => row.map(cell))));
}
