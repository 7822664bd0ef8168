import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/grok.ts";
import { createHostSandbox, shell, tool } from "./harness/index.ts";
import { buildMcpJson, buildMcpLog, MCP_CAUSE, MCP_SERVER } from "./harness/mcp-server.ts";
import { CAUSE, defineHostSuite, expectCompacted, ORIGINAL, writeJob } from "./harness/suite.ts";

defineHostSuite(driver);

const run = await defineAdapterSuite(driver, {
  notice: (path) => `exit: 0 [truncated: showing first/last 19.6 KB of 1.5 MB - full output at: ${path}]\n`,
  more: () => ({ killed: shell("./job 2400 1; kill -9 $$") }),
  except: { "the turn's tokens": "the host records them after its Stop hooks" },
});

test("a killed command keeps the host's status line", () => {
  expectCompacted(run.results.killed);
  expect(run.results.killed.text).toStartWith("exit: killed (signal 9)\n");
  expect(run.results.killed.text).toContain(CAUSE);
});

test("output_byte_limit is the budget", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  await sandbox.install();
  sandbox.write("project/hashes", "#!/bin/sh\nfor i in $(seq 150); do echo $i | sha256sum; done\n", { mode: 0o755 });
  const toml = "[toolset.bash]\noutput_byte_limit = 3000\n";
  const [hashes, job] = (await sandbox.drive([shell("./hashes"), shell("./job 120 3")], { toml })).results;
  expect(hashes.text.match(ORIGINAL)).toHaveLength(1);
  expect(hashes.text.length).toBeLessThan(3100);
  expect(job.text).toContain(CAUSE);
});

test("only an MCP result that the host would truncate is compacted", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install();
  const callMcp = (name, chars) => tool("use_tool", { tool_name: `demo__${name}`, tool_input: { chars } });
  const steps = {
    // This waits for the server to connect.
    search: tool("search_tool", { query: "demo" }),
    small: callMcp("log", 15_000),
    log: callMcp("log", 200_000),
    json: callMcp("json", 200_000),
  };
  const { results } = await sandbox.drive(steps, { mcpServer: MCP_SERVER });
  expect(results.small.text).toBe(buildMcpLog(15_000));
  expect(results.log.text).toContain(MCP_CAUSE);
  for (const [name, original] of Object.entries({ log: buildMcpLog(200_000), json: buildMcpJson(200_000) })) {
    const [[, path]] = results[name].text.matchAll(ORIGINAL);
    expect(results[name].text.length).toBeLessThanOrEqual(20_000);
    expect(readFileSync(path, "utf8")).toBe(original);
  }
});
