import { describe, expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import { createHostSandbox, patch, say, shell, tool, USAGE } from "./harness/index.ts";
import { CAUSE, defineHostSuite, expectCompacted, expectWhole, writeJob } from "./harness/suite.ts";
import { defineMcpSuite } from "./in-process-mcp-suite.ts";
import { definePruneSuite, listStubs, writeModules } from "./prune-suite.ts";

/** The values that differ between the major versions of the plugin API. */
export const VERSION_1 = {
  except: { "deleted binary": "unaided, the host shows no exit status; a separate test covers the rest" },
  notice: (path) => `...output truncated...\n\nFull output saved to: ${path}\n\n`,
  subagent: tool("task", { description: "Help", prompt: "help out", subagent_type: "general" }),
  callMcp: (name, input) => tool(`demo_${name}`, input),
  timeoutNote: /<\/shell_metadata>$/,
  disablePlugin: (sandbox, name) => Object.assign(sandbox.env, { [`${name.toUpperCase()}_PURE`]: "1" }),
};
export const VERSION_2 = {
  adapterExcept: { "the turn's tokens": "they include the request for a title; a separate test covers them" },
  notice: (path) => `\n\n[showing lines 1-2 of 3; full output saved to ${path}]`,
  subagent: tool("subagent", { description: "Help", prompt: "help out", agent: "general" }),
  callMcp: (name, input) => tool("execute", { code: `return await tools.demo.${name}(${JSON.stringify(input)})` }),
  timeoutNote: /\n\nCommand exceeded timeout of 3000 ms\..*\nTimed out before completion$/,
  disablePlugin: (sandbox) => sandbox.merge("home/.config/opencode/opencode.json", { plugins: ["-pith.*"] }),
};

/** The tests of OpenCode and its forks. */
export async function defineOpenCodeSuite(
  driver,
  { except, adapterExcept, notice, subagent, callMcp, timeoutNote, disablePlugin },
) {
  const title = `${driver.name} ${driver.version}`;
  defineHostSuite(driver, { title, except });
  definePruneSuite(driver, { title, subagent });
  defineMcpSuite(driver, { title, call: callMcp, limitChars: 50 * 1024 });
  const run = await defineAdapterSuite(driver, {
    notice,
    except: adapterExcept,
    more: () => ({
      timedOut: shell("./job 120 0; sleep 60", { timeout: 3000 }),
      subagent,
      inSubagent: shell("./job 121 0"),
      subagentEnds: say("helped"),
    }),
  });

  describe(`${title}: what the adapter reads, further cases`, () => {
    test("a command that timed out keeps the host's note", () => {
      expectCompacted(run.results.timedOut);
      expect(run.results.timedOut.text).toMatch(timeoutNote);
    });

    test("a subagent's output is compacted", () => {
      expectCompacted(run.results.inSubagent);
    });

    test.if(adapterExcept !== undefined)("the turn's tokens are those of its requests and of at most one more", () => {
      const { tokens } = run.events.find(({ type }) => type === "turn-end");
      const requestCounts = [run.requests.length, run.requests.length + 1];
      const totals = requestCounts.map((count) => ({ input: count * USAGE.input, output: count * USAGE.output }));
      expect(totals).toContainEqual(tokens);
    });

    test("a rejected call is closed", () => {
      const events = run.events.filter((event) => event.edits?.[0].path === run.file("b.deny"));
      expect(events.map(({ type }) => type)).toEqual(["pre-tool", "post-tool"]);
    });
  });

  describe(`${title}: installations and settings`, () => {
    test("with the binary deleted, each command runs once and its output is whole", async () => {
      const sandbox = createHostSandbox(driver, { binary: "bin/pith" });
      const runsOf = writeJob(sandbox);
      await sandbox.install("--with", "preview,turns,prune");
      rmSync(sandbox.binary);
      const { results } = await sandbox.drive([shell("./job 100 0"), shell("./job 100 5")]);
      for (const result of results) expectWhole(result, 100);
      expect([runsOf("100 0"), runsOf("100 5")]).toEqual([1, 1]);
    });

    test("with the user's and the project's plugin both loaded, each one's features run", async () => {
      const sandbox = createHostSandbox(driver);
      writeJob(sandbox);
      await sandbox.install();
      await sandbox.install("--project", "--with", "preview,turns");
      await sandbox.run(["git", "init"]);
      await sandbox.pith(["turns", "on"]);
      const steps = [shell("./job 120 0"), patch("*** Begin Patch\n*** Add File: a.txt\n+one\n*** End Patch")];
      const { results } = await sandbox.drive(steps, { gpt: true, prompt: "patch" });
      expectCompacted(results[0]);
      expect(readFileSync(`${sandbox.cwd}/a.txt`, "utf8")).toBe("one\n");
      expect((await sandbox.pith(["turns"])).stdout).toContain("patch");
    });

    test("discover replays a whole conversation from the host's database", async () => {
      const sandbox = createHostSandbox(driver);
      await sandbox.drive(writeModules(sandbox, 60));
      const { conversations } = JSON.parse((await sandbox.pith(["discover", "--format", "json"])).stdout);
      expect(conversations).toMatchObject([{ name: driver.name, conversations: 1 }]);
      expect(conversations[0].withPruning).toBeLessThan(conversations[0].withoutPith);
    });

    test("the limits are those of `tool_output`", async () => {
      const sandbox = createHostSandbox(driver);
      await sandbox.install();
      sandbox.write(`project/${driver.name}.jsonc`, '{ "tool_output": { "max_bytes": 3000 } } // a comment');
      const rows = Array.from({ length: 150 }, (_, index) => `${Bun.hash(`${index}`).toString(36)} value ${index}`);
      sandbox.write("project/rows", `${rows.toSpliced(20, 0, CAUSE).join("\n")}\n`);
      sandbox.write("project/print", "#!/bin/sh\ncat rows\nsleep 2\nexit 1\n", { mode: 0o755 });
      const { results } = await sandbox.drive([shell("./print"), callMcp("json", { chars: 10_000 })], { mcp: true });
      expect(results[0].text).toContain(CAUSE);
      for (const { text } of results) {
        expect(text).toContain("[pith: full output in ");
        expect(text.length).toBeLessThan(3100);
      }
    });

    test("install warns of a setting with which the host skips the plugin", async () => {
      const sandbox = createHostSandbox(driver);
      writeJob(sandbox);
      expect(await sandbox.install()).not.toContain("does not load");
      disablePlugin(sandbox, driver.name);
      expect(await sandbox.install()).toContain("does not load");
      expectWhole((await sandbox.drive([shell("./job 120 0")])).results[0], 120);
    });

    test("a model that binds its thinking is pruned only with `discardThinking`, and no request fails", async () => {
      const sandbox = createHostSandbox(driver);
      await sandbox.install("--with", "prune");
      const allowPruning = () =>
        void sandbox.merge("home/.config/pith/settings.json", { prune: { discardThinking: true } });
      const reads = writeModules(sandbox, 30);
      const options = { claude: "claude-opus-5-5", modelOptions: { bindsThinking: true } };
      const { requests, model, results } = await sandbox.drive(reads.toSpliced(25, 0, allowPruning), options);
      expect(model.rejectedRequests).toHaveLength(0);
      expect(results.at(-1).text).toContain("compute29_0");
      expect(requests.slice(0, 26).flatMap(listStubs)).toEqual([]);
      expect(listStubs(requests.at(-1))).not.toEqual([]);
    });
  });
}
