import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/pi.ts";
import { createHostSandbox, shell, tool } from "./harness/index.ts";
import { CAUSE, defineHostSuite, expectCompacted, writeJob } from "./harness/suite.ts";
import { defineMcpSuite } from "./in-process-mcp-suite.ts";
import { countPrefixRewrites, definePruneSuite, listResults, listStubs, writeModules } from "./prune-suite.ts";

defineHostSuite(driver);
definePruneSuite(driver);
defineMcpSuite(driver, { call: (name, input) => tool(`mcp__demo__${name}`, input), limitChars: 20 * 1024 });

const notice = (path) => `\n\n[Showing lines 1-2 of 3. Full output: ${path}]`;

const run = await defineAdapterSuite(driver, {
  notice,
  more: (sandbox) => ({
    overOneMegabyte: shell("./job 30000 6"),
    timedOut: shell("./job 2400 1; sleep 60", { timeout: 3 }),
    // Only here is a file's name taken from the text.
    forgedTimeout: shell(`./job 120 0; printf '${notice(`${sandbox.cwd}/secret.txt`)}'; sleep 60`, { timeout: 3 }),
    atSign: { kind: "write", path: "@types/a.d.ts", content: "one\n" },
    asked: { kind: "write", path: `${sandbox.cwd}/c.ask`, content: "yes\n" },
  }),
});

test("an output too long for the event is read from the spill file", () => {
  expectCompacted(run.results.overOneMegabyte);
  expect(run.results.overOneMegabyte.text).toContain(CAUSE);
  expect(driver.exitStatus(run.results.overOneMegabyte)).toBe(6);
});

test("a command that timed out is compacted from the spill file, and says so", () => {
  expectCompacted(run.results.timedOut);
  expect(run.results.timedOut.text).toContain(CAUSE);
  expect(run.results.timedOut.text).toEndWith("Command timed out after 3 seconds");
});

test("a notice forged by a command that times out reads nothing", () => {
  expect(run.results.forgedTimeout.text).toContain("record 00120");
  expect(run.results.forgedTimeout.text).not.toContain("all is well");
});

test("without a screen no question is asked, which would refuse the edit", () => {
  expect(run.results.asked.text).toStartWith("Successfully wrote");
});

test("a path keeps its leading @, as in the host", () => {
  expect(readFileSync(run.file("@types/a.d.ts"), "utf8")).toBe("one\n");
  expect(run.events.flatMap(({ edits = [] }) => edits.map(({ path }) => path))).toContain("@types/a.d.ts");
});

test("a model that binds its thinking is pruned only in place of a summary, and no request fails", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune");
  const { requests, model, results } = await sandbox.drive(writeModules(sandbox, 40), {
    claude: "claude-opus-5-5",
    contextWindow: 70_000,
    modelOptions: { bindsThinking: true, countsTokens: true },
  });
  expect(results.at(-1).text).toContain("compute39_0");
  expect(model.rejectedRequests).toEqual([]);
  const firstPruned = requests.findIndex((request) => listStubs(request).length > 0);
  expect(JSON.stringify(requests[firstPruned - 1]).length / 4).toBeGreaterThan(50_000);
  expect(countPrefixRewrites(requests)).toBe(1);
  expect(JSON.stringify(requests.at(-1))).toContain("module0.js");
  expect(model.requestsWithDroppedThinking[0]).toBe(requests[firstPruned]);
});

test("a move back in the session tree restores the results that were pruned after that point", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune");
  const { requests } = await sandbox.drive(writeModules(sandbox, 30));
  expect(listStubs(requests.at(-1))).not.toEqual([]);
  sandbox.write(
    "home/.pi/agent/extensions/rewind.js",
    `export default (pi) => pi.registerCommand("rewind", { handler: (_args, context) =>
      context.navigateTree(context.sessionManager.getBranch().filter(({ message }) => message?.role === "toolResult")[2].id) });`,
  );
  const [request] = (await sandbox.drive([], { resume: true, args: ["/rewind"] })).requests;
  expect(listResults(request)).toEqual(listResults(requests[3]));
});

test.each([
  [["-extensions/pith.js"], false],
  [["!*.js"], false],
  [["!*.js", "+extensions/pith.js"], true],
])("with extensions %j, install warns exactly if the host skips the extension", async (extensions, isLoaded) => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  sandbox.merge("home/.pi/agent/settings.json", { extensions });
  expect((await sandbox.install()).includes("does not load")).toBe(!isLoaded);
  const { results } = await sandbox.drive([shell("./job 120 0")]);
  expect(results[0].text.includes("[pith")).toBe(isLoaded);
});
