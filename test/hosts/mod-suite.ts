import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { createHostSandbox, edit, say, tool } from "./harness/index.ts";
import { PROTOCOLS } from "./harness/protocols.ts";

export const STUB = "[pith: pruned";

/** Writes `count` source files of 11 KB each, and returns a step that reads each. */
export function createReadSteps(sandbox, count, directory = "src") {
  return Array.from({ length: count }, (_, file) => {
    const buildFunction = (_, index) =>
      `export function compute${file}x${index}(value) {\n${`  value = value * ${index} + ${file}; // one step of the calculation\n`.repeat(20)}  return value;\n}\n`;
    const source = Array.from({ length: 9 }, buildFunction).join("");
    return tool("Read", { file_path: sandbox.write(`project/${directory}/file${file}.js`, source) });
  });
}

/** Returns the tool results in a request to the Messages or the Chat Completions API. */
export function listResults(request) {
  return PROTOCOLS.slice(0, 2).flatMap((protocol) =>
    request.messages.length > 0
      ? protocol.results({ messages: request.messages.filter(({ content }) => content) })
      : [],
  );
}

export const listStubs = (request) => listResults(request).filter(({ text }) => text.startsWith(STUB));

const getOriginalPath = (stub) => /saved in (.*)\]/.exec(stub)[1];

const countResults = (requests) => requests.map((request) => listResults(request).length);

function countPrefixRewrites(requests) {
  const results = requests.map(listResults);
  return results.filter((each, index) => results[index - 1]?.some(({ text }, at) => each[at]?.text !== text)).length;
}

/** Pruning through the mod. `options` make the host compact automatically at about 70,000 tokens. */
export function defineModSuite(driver, options, { keepsStubsInFork = true, cooldownMs = 0 } = {}) {
  async function createPruningSandbox(...flags) {
    const sandbox = createHostSandbox(driver, { binary: `it's a "tool"/pith` });
    await sandbox.install("--with", "prune", ...flags);
    return sandbox;
  }

  let baselineCounts;
  async function runWithoutPith() {
    const sandbox = createHostSandbox(driver);
    return countResults((await sandbox.drive(createReadSteps(sandbox, 30), options)).requests);
  }

  describe(`${driver.name}: pruning 60 reads`, () => {
    let sandbox;
    let run;
    let resumed;
    let forked;

    beforeAll(async () => {
      sandbox = await createPruningSandbox();
      const reads = createReadSteps(sandbox, 60);
      // A scripted model is fast enough to fill the context again within the host's cooldown after a compaction.
      const steps = reads.map((read, index) =>
        [30, 46].includes(index) ? () => Bun.sleep(cooldownMs).then(() => read) : read,
      );
      run = await sandbox.drive([...steps, edit(reads[0].input.file_path, "compute0x3", "renamed")], options);
      // With the default window, so that no further compaction is due.
      const env = Object.fromEntries(Object.entries(options.env).filter(([name]) => !name.includes("COMPACT")));
      // As after a restart.
      rmSync(dirname(dirname(getOriginalPath(listStubs(run.requests.at(-1))[0].text))), { recursive: true });
      resumed = await sandbox.drive([], { ...options, env, resume: true });
      forked = await sandbox.drive([], { ...options, env, resume: true, args: ["--fork-session"] });
    });

    test("ends at half the size or less, with at most 6 prefix rewrites", () => {
      const resultChars = run.results.reduce((sum, result) => sum + (result?.text.length ?? 0), 0);
      const unprunedChars = JSON.stringify(run.requests[0]).length + resultChars;
      expect(JSON.stringify(run.requests.at(-1)).length).toBeLessThan(unprunedChars / 2);
      expect(countPrefixRewrites(run.requests)).toBeWithin(1, 7);
    });

    test("nothing is summarised, and every result arrives whole", () => {
      const results = run.results.filter(Boolean);
      expect(listResults(run.requests.at(-1))).toHaveLength(results.length);
      expect(results.filter(({ text }) => text.includes(STUB))).toEqual([]);
    });

    test("no request is rejected", () => {
      expect([run, resumed, forked].flatMap(({ model }) => model.rejectedRequests)).toHaveLength(0);
    });

    test("a stub's original is exact, also in a resumed conversation whose temp directory was emptied", () => {
      const [{ text }] = listResults(run.requests.at(-1));
      expect(text).toStartWith(STUB);
      expect(readFileSync(getOriginalPath(text), "utf8")).toBe(run.results[0].text);
    });

    test("an edit works after its read was pruned", () => {
      expect(readFileSync(join(sandbox.cwd, "src/file0.js"), "utf8")).toContain("function renamed(");
    });

    test("a resumed conversation has the same stubs", () => {
      const stubs = listStubs(run.requests.at(-1));
      expect(listStubs(resumed.requests[0]).slice(0, stubs.length)).toEqual(stubs);
    });

    test.if(keepsStubsInFork)("a forked conversation has the same stubs", () => {
      const stubs = listStubs(run.requests.at(-1));
      expect(listStubs(forked.requests[0]).slice(0, stubs.length)).toEqual(stubs);
    });
  });

  test(`${driver.name}: a subagent's history is pruned, and its report stays`, async () => {
    const sandbox = await createPruningSandbox();
    const report = "The subagent found one more fact.\n".repeat(100);
    const agent = {
      description: "Read",
      prompt: "Read all",
      subagent_type: "general-purpose",
      run_in_background: false,
    };
    const steps = [
      tool("Agent", agent),
      ...createReadSteps(sandbox, 30),
      say(report),
      ...createReadSteps(sandbox, 30, "lib"),
    ];
    const { requests, results } = await sandbox.drive(steps, { ...options, allow: ["Read", "Agent"] });

    expect(listStubs(requests[31]).length).toBeGreaterThan(0);
    expect(listStubs(requests.at(-1)).length).toBeGreaterThan(0);
    expect(results[0].text).toContain("one more fact");
    expect(listResults(requests.at(-1))[0].text).toBe(results[0].text);
  });

  test(`${driver.name}: an uninstall restores the settings exactly`, async () => {
    const sandbox = createHostSandbox(driver);
    const original = '{\r\n\t"enabledPlugins": { "theirs@market": true }\r\n}\r\n';
    const path = sandbox.write(`home/.${driver.name.replace("-code", "")}/settings.json`, original);
    const listFiles = async () => (await sandbox.sh("find ~ -type f -not -path '*/.local/*'")).stdout;
    const files = await listFiles();
    await sandbox.install("--with", "prune");
    expect(await listFiles()).toContain("register.js");
    await sandbox.pith(["uninstall", driver.name]);
    expect([readFileSync(path, "utf8"), await listFiles()]).toEqual([original, files]);
  });

  test(`${driver.name}: a project's install prunes too`, async () => {
    const sandbox = await createPruningSandbox("--project", "--without", "compact");
    // Claude Code loads a project's plugins only in a trusted directory.
    sandbox.merge("home/.claude.json", { projects: { [sandbox.cwd]: { hasTrustDialogAccepted: true } } });
    const { requests } = await sandbox.drive(createReadSteps(sandbox, 30), options);
    expect(listStubs(requests.at(-1)).length).toBeGreaterThan(0);
  });

  test.each([
    ["the binary was deleted", (sandbox) => rmSync(sandbox.binary)],
    ["an uninstall", (sandbox) => sandbox.pith(["uninstall", driver.name])],
  ])(`${driver.name}: after %s, the host compacts as it does without pith`, async (_, removePith) => {
    const sandbox = await createPruningSandbox();
    await sandbox.drive([], options);
    await removePith(sandbox);
    const { requests, exitCode } = await sandbox.drive(createReadSteps(sandbox, 30), options);
    expect(exitCode).toBe(0);
    expect(requests.flatMap(listStubs)).toEqual([]);
    baselineCounts ??= await runWithoutPith();
    // The prompt's size differs slightly between sandboxes, which can move the compaction by one request.
    const counts = countResults(requests);
    expect(counts).toHaveLength(baselineCounts.length);
    expect(Math.abs(Math.max(...counts) - Math.max(...baselineCounts))).toBeLessThanOrEqual(1);
  });

  test(`${driver.name}: the user's /compact stays the host's`, async () => {
    const sandbox = await createPruningSandbox();
    await sandbox.drive(createReadSteps(sandbox, 30), { ...options, modelOptions: {} });
    // The harness reports a run whose only request offers no tools.
    await sandbox
      .drive([], { ...options, resume: true, prompt: "/compact" })
      .catch(({ message }) => expect(message).toContain("never called"));
    const [request] = (await sandbox.drive([], { ...options, resume: true })).requests;
    expect(listStubs(request)).toEqual([]);
    expect(listResults(request).length).toBeLessThan(20);
  });
}
