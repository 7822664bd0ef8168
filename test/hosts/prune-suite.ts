import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quoteShell } from "../../src/system/quote.ts";
import { PITH } from "../support/pith.ts";
import { createHostSandbox, edit, say } from "./harness/index.ts";
import { PROTOCOLS } from "./harness/protocols.ts";

const READ_COUNT = 60;

/** Writes `count` source files of about 6 KB, and returns the steps that read them. */
export function writeModules(sandbox, count) {
  return Array.from({ length: count }, (_, index) => {
    const formatFunction = (number) =>
      `export function compute${index}_${number}(input) {\n${`  input = input * ${number} + ${index}; // one more step of the calculation\n`.repeat(12)}  return input;\n}\n`;
    const source = Array.from({ length: 8 }, (_, number) => formatFunction(number)).join("\n");
    return { kind: "read", path: sandbox.write(`project/module${index}.js`, source) };
  });
}

/** Returns the tool results in a request to the Messages API or to Chat Completions. */
export function listResults(request) {
  const path = request.system ? "/messages" : "/chat/completions";
  return PROTOCOLS.find((protocol) => protocol.path.test(path)).results(request);
}

export function listStubs(request) {
  return listResults(request).filter(({ text }) => text.startsWith("[pith: pruned"));
}

/** Counts the requests that change a result which the previous request held. */
export function countPrefixRewrites(requests) {
  const histories = requests.map(listResults);
  return histories.slice(1).filter((results, index) => {
    const previous = histories[index];
    return !Bun.deepEquals(results.slice(0, previous.length), previous);
  }).length;
}

/** What pruning must do in a host that calls `pith prune-json` before each request. `subagent` is the step that starts one. */
export function definePruneSuite(driver, { title = driver.name, subagent } = {}) {
  describe(`${title}: pruning`, () => {
    const sandbox = createHostSandbox(driver, { binary: "bin/pith" });
    const callLog = join(sandbox.root, "calls");
    let reads;
    let run;
    let stubs;

    beforeAll(async () => {
      reads = writeModules(sandbox, READ_COUNT);
      await sandbox.install("--with", "prune");
      sandbox.write("bin/pith", `#!/bin/sh\necho "$1" >> ${quoteShell(callLog)}\nexec ${quoteShell(PITH)} "$@"\n`);
      run = await sandbox.drive([...reads, edit(reads[0].path, "compute0_0", "renamed")]);
      stubs = listStubs(run.requests.at(-1));
    });

    test("60 reads end at half the size or less, with at most 6 prefix rewrites", () => {
      const countChars = (results) => results.reduce((sum, { text }) => sum + text.length, 0);
      const last = run.requests.at(-1);
      const prunedChars = JSON.stringify(last.messages).length;
      const freedChars = countChars(run.results) - countChars(listResults(last));
      expect(listResults(last)).toHaveLength(READ_COUNT + 1);
      expect(prunedChars).toBeLessThanOrEqual((prunedChars + freedChars) / 2);
      expect(countPrefixRewrites(run.requests)).toBeLessThanOrEqual(6);
    });

    test("each result arrives whole, and a stub never changes", () => {
      for (const [index, { text }] of run.results.slice(0, READ_COUNT).entries()) {
        expect(text).toContain(`compute${index}_7(input)`);
        expect(text).not.toContain("[pith");
      }
      for (const request of run.requests) expect(stubs).toEqual(expect.arrayContaining(listStubs(request)));
    });

    test("a stub's original is exact", () => {
      expect(stubs.length).toBeGreaterThan(READ_COUNT / 2);
      for (const { id, text } of stubs) {
        const path = text.match(/\/[^\s\]]+/g).findLast((each) => each.includes("/pith"));
        expect(readFileSync(path, "utf8")).toBe(
          run.results[
            Number(
              id
                .match(/_(\d{3})/g)
                .at(-1)
                .slice(1),
            )
          ].text,
        );
      }
    });

    test("an edit works after its read was pruned", () => {
      expect(listResults(run.requests[READ_COUNT])[0].text).toStartWith("[pith: pruned");
      expect(readFileSync(reads[0].path, "utf8")).toStartWith("export function renamed(");
    });

    test("the call is skipped when nothing can be due", () => {
      expect(readFileSync(callLog, "utf8").match(/prune-json/g).length).toBeLessThan(run.requests.length);
    });

    test.each(["resume", "fork"])("a %s has the same stubs", async (option) => {
      const { requests } = await sandbox.drive([], { [option]: true });
      expect(listStubs(requests[0])).toEqual(expect.arrayContaining(stubs));
    });

    test("with the binary deleted, the stubs stay and new results are whole", async () => {
      rmSync(sandbox.binary);
      const { requests, results } = await sandbox.drive(reads.slice(1, 4), { resume: true });
      expect(listStubs(requests.at(-1))).toEqual(expect.arrayContaining(stubs));
      expect(results.map(({ text }) => text)).toEqual(run.results.slice(1, 4).map(({ text }) => text));
    });

    if (!subagent) return;
    test("a subagent's history is pruned, and its report never is", async () => {
      const own = createHostSandbox(driver);
      await own.install("--with", "prune");
      const steps = writeModules(own, 30);
      const report = "a finding of the subagent\n".repeat(300).trim();
      const { requests } = await own.drive([subagent, ...steps, say(report), ...steps]);
      expect(listStubs(requests[steps.length + 1])).not.toEqual([]);
      expect(listStubs(requests[steps.length + 2])).toEqual([]);
      expect(listStubs(requests.at(-1))).not.toEqual([]);
      expect(listResults(requests.at(-1))[0].text).toContain(report);
    });
  });
}
