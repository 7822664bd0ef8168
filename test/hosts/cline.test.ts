import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/cline.ts";
import { createHostSandbox, edit, shell, tool } from "./harness/index.ts";
import { buildMcpLog, MCP_CAUSE, MCP_SERVER } from "./harness/mcp-server.ts";
import { CAUSE, defineHostSuite, expectCompacted, ORIGINAL } from "./harness/suite.ts";
import { countPrefixRewrites, listStubs, writeModules } from "./prune-suite.ts";

const TRUNCATED = "the host keeps only 48,000 characters";

defineHostSuite(driver, { except: { "error in the middle": TRUNCATED, "saved original": TRUNCATED } });

const run = await defineAdapterSuite(driver, {
  notice: (path) => `\n[... output truncated: 99999 chars total. ${path} ...]\n`,
  options: { mcpServer: MCP_SERVER },
  more: (sandbox) => ({
    retained: shell("./job 900 6"),
    several: tool("run_commands", { commands: ["./job 121 0", "echo small", "./job 121 7"] }),
    beforeInsert: tool("editor", { path: `${sandbox.cwd}/c.txt`, new_text: "a\r\nb\r\n" }),
    inserted: tool("editor", { path: `${sandbox.cwd}/c.txt`, new_text: "x\ny", insert_line: 2 }),
    smallMcp: tool("demo__log", { chars: 5000 }),
    largeMcp: tool("demo__log", { chars: 200_000 }),
    failedMcp: tool("demo__error", { chars: 200_000 }),
  }),
  except: {
    "a rejected edit": "a hook cannot wait for a review",
    "a spill file is read": TRUNCATED,
    "the transcript's shell calls": "a transcript is one JSON document, which pith does not read",
  },
});

const readOriginal = ({ text }) => readFileSync([...text.matchAll(ORIGINAL)][0][1], "utf8");

test("an output within 48,000 characters arrives with its error, and its original is whole", () => {
  const { retained } = run.results;
  expectCompacted(retained);
  expect(retained.text).toContain(CAUSE);
  expect(retained.text).not.toContain("Cline kept only");
  expect(driver.exitStatus(retained)).toBe(6);
  expect(readOriginal(retained).match(/copied record/g)).toHaveLength(900);
});

test("a longer output says that the host dropped its middle", () => {
  expectCompacted(run.results.spilled);
  expect(run.results.spilled.text).toContain("[Cline kept only the first and last 24000 of 122449 characters.");
  expect(driver.exitStatus(run.results.spilled)).toBe(4);
});

test("each command of a call is compacted separately", () => {
  const [passing, small, failing] = JSON.parse(run.results.several.text);
  expectCompacted({ text: passing.result });
  expect(small).toEqual({ query: "echo small", result: "small\n", success: true });
  expect(failing).toMatchObject({ result: expect.stringContaining(CAUSE), error: "Command exited with code 7" });
  expectCompacted({ text: failing.result });
});

test("an insertion is proposed as the content that the host writes", () => {
  const { edits } = run.events.findLast((event) => event.type === "pre-tool" && event.edits);
  expect(edits).toEqual([{ kind: "write", path: run.file("c.txt"), content: readFileSync(run.file("c.txt"), "utf8") }]);
});

test("only a successful MCP result that the host would truncate is compacted", () => {
  const { smallMcp, largeMcp, failedMcp } = run.results;
  expect(JSON.parse(smallMcp.text).content[0].text).toBe(buildMcpLog(5000));
  expect(largeMcp.text).toContain(MCP_CAUSE);
  expect(readOriginal(largeMcp)).toBe(buildMcpLog(200_000));
  expect(failedMcp.text).not.toContain("[pith");
});

test("old results are pruned to stubs that name exact originals", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune");
  const reads = writeModules(sandbox, 60);
  const { requests, results } = await sandbox.drive([...reads, edit(reads[0].path, "compute0_0", "renamed")]);
  for (const [index, { text }] of results.slice(0, 60).entries()) expect(text).toContain(`compute${index}_7(input)`);
  const stubs = listStubs(requests.at(-1));
  expect(stubs.length).toBeGreaterThan(30);
  expect(countPrefixRewrites(requests)).toBeLessThanOrEqual(6);
  for (const { id, text } of stubs) {
    const path = text.match(/\/[^\s\]]+/g).findLast((each) => each.includes("/pith"));
    expect(readFileSync(path, "utf8")).toBe(results[Number(id.slice(-3))].text);
  }
  expect(readFileSync(reads[0].path, "utf8")).toStartWith("export function renamed(");
});
