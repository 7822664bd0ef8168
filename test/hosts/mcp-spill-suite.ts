import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createHostSandbox, say, shell, tool } from "./harness/index.ts";
import { buildMcpJson, buildMcpLog, MCP_CAUSE, MCP_IMAGE, MCP_SERVER } from "./harness/mcp-server.ts";
import { ORIGINAL } from "./harness/suite.ts";

const callMcp = (name, chars) => tool(`mcp__demo__${name}`, { chars });

function expectReplaced({ text }, original) {
  const [[, path]] = text.matchAll(ORIGINAL);
  expect(readFileSync(path, "utf8")).toBe(original);
  expect(text.length).toBeLessThan(20_000);
}

/** Large MCP results in Claude Code and CodeBuddy. `limitChars` is the size that the host shows uncut by default. */
export function defineMcpSpillSuite(driver, limitChars) {
  describe(`${driver.name}: MCP results`, () => {
    const sandbox = createHostSandbox(driver);
    const config = JSON.stringify({ mcpServers: { demo: { ...MCP_SERVER, defer_loading: false } } });
    const options = {
      allow: ["mcp__demo", "Agent", "Bash"],
      args: ["--mcp-config", sandbox.write("mcp.json", config)],
    };
    const agent = {
      description: "Call",
      prompt: "Call it",
      subagent_type: "general-purpose",
      run_in_background: false,
    };
    let run;

    beforeAll(async () => {
      await sandbox.install();
      const steps = {
        withinLimit: callMcp("log", limitChars - 2000),
        pastLimit: callMcp("log", limitChars),
        spilled: callMcp("log", 150_000),
        json: callMcp("json", 150_000),
        structured: callMcp("structured", limitChars),
        agent: tool("Agent", agent),
        subagent: callMcp("log", 150_000),
        subagentShell: shell("seq 20000"),
        report: say("Called"),
        image: callMcp("image", limitChars),
      };
      run = await sandbox.drive(steps, options);
    });

    test("a result within the limit is unchanged", () => {
      expect(run.results.withinLimit.text.replaceAll("\\n", "\n")).toContain(buildMcpLog(limitChars - 2000));
    });

    test.each([
      ["pastLimit", limitChars],
      ["spilled", 150_000],
      ["subagent", 150_000],
    ])("%s: a log arrives with its error, and names its original", (name, chars) => {
      expect(run.results[name].text).toContain(MCP_CAUSE);
      expectReplaced(run.results[name], buildMcpLog(chars));
    });

    test("a subagent's spilled shell output is compacted too", () => {
      expect(run.results.subagentShell.text).toMatch(ORIGINAL);
    });

    test("JSON arrives as an outline", () => {
      expect(run.results.json.text).toContain("rowCount");
      expectReplaced(run.results.json, buildMcpJson(150_000));
      expectReplaced(run.results.structured, buildMcpJson(limitChars));
    });

    test("a result with an image is unchanged", () => {
      expect(run.results.image.text).not.toContain("[pith");
      expect(JSON.stringify(run.requests.at(-1))).toMatch(new RegExp(`${RegExp.escape(MCP_IMAGE)}|image/png`));
    });

    test("the limit follows MAX_MCP_OUTPUT_TOKENS", async () => {
      const env = { MAX_MCP_OUTPUT_TOKENS: "1000" };
      const { results } = await sandbox.drive([callMcp("log", 10_000)], { ...options, env });
      expect(results[0].text).toContain(MCP_CAUSE);
      expectReplaced(results[0], buildMcpLog(10_000));
    });
  });
}
