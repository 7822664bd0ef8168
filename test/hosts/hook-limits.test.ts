// A host whose limit is lowered, by a setting or by the model's call, must not cut pith's result again.
import { expect, test } from "bun:test";
import { createHostSandbox, DRIVERS, shell } from "./harness/index.ts";
import { ORIGINAL } from "./harness/suite.ts";

const LIMIT_CHARS = 4000;
const LIMIT_TOKENS = LIMIT_CHARS / 4;
const THRESHOLD_SETTINGS = JSON.stringify({ tools: { truncateToolOutputThreshold: LIMIT_CHARS } });

/** Distinct lines, so that the result fills whatever budget it has. */
function buildOutput() {
  const lines = Array.from(
    { length: 1200 },
    (_, index) =>
      `src/${Bun.hash(`${index}`).toString(36)}.c: error: ${Bun.hash(`${-index}`).toString(26).replace(/\d/g, " ")}`,
  );
  return `${lines.join("\n")}\n`;
}

test.each([
  [
    "codex",
    "max_output_tokens in direct mode",
    { extra: { max_output_tokens: LIMIT_TOKENS }, options: { direct: true } },
  ],
  ["codex", "max_output_tokens in code mode", { extra: { max_output_tokens: LIMIT_TOKENS } }],
  [
    "codex",
    "tool_output_token_limit",
    { files: { "home/.codex/config.toml": `tool_output_token_limit = ${LIMIT_TOKENS}\n` }, options: { direct: true } },
  ],
  ["gemini-cli", "truncateToolOutputThreshold", { files: { "project/.gemini/settings.json": THRESHOLD_SETTINGS } }],
  ["qwen-code", "truncateToolOutputThreshold", { files: { "home/.qwen/settings.json": THRESHOLD_SETTINGS } }],
  [
    "copilot-cli",
    "its threshold variable",
    { options: { env: { COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES: `${LIMIT_CHARS}` } } },
  ],
])("%s: the result fits %s", async (host, _title, { files = {}, extra, options }) => {
  const sandbox = createHostSandbox(DRIVERS[host]);
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
  sandbox.write("project/output.txt", buildOutput());
  sandbox.write("project/build", '#!/bin/sh\ncat output.txt\neval "$AFTER_JOB"\nexit "$1"\n', { mode: 0o755 });
  await sandbox.install();
  const { results } = await sandbox.drive([shell("./build 0", extra), shell("./build 3", extra)], options);

  expect(results.map(DRIVERS[host].exitStatus)).toEqual([0, 3]);
  for (const { text } of results) {
    expect(text).not.toMatch(/truncated|too large/i);
    expect(text.match(ORIGINAL)).toHaveLength(1);
    expect(text.length).toBeWithin(LIMIT_CHARS / 2, LIMIT_CHARS + 200);
  }
});
