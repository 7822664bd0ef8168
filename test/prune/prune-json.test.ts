import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createStatsSandbox } from "../stats/support.ts";
import { NOISY_OUTPUT } from "../support/outputs.ts";
import { applyStubs, countChars, createExchange, createReads, createSource } from "./support.ts";

const getOriginalPath = (stub) => /saved in (.*)\]/.exec(stub)[1];
const toStubs = ({ replacements }) => Object.fromEntries(replacements.map(({ id, text }) => [id, text]));

function createPruneSandbox() {
  const sandbox = createStatsSandbox();
  async function prune(request, env = {}) {
    const { stdout, stderr } = await sandbox.pith(["prune-json"], { stdin: JSON.stringify(request), env });
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  }
  return { ...sandbox, prune };
}

test("each stub names a private file with the exact text, and the reply's sizes are right", async () => {
  const sandbox = createPruneSandbox();
  const messages = [...createExchange("odd", { toolName: "fetch" }, "\uFEFFé 😀\r\n".repeat(900)), ...createReads(40)];
  const reply = await sandbox.prune({ messages });
  const stubs = toStubs(reply);
  expect(stubs).toHaveProperty("odd");
  for (const [id, stub] of Object.entries(stubs)) {
    expect(readFileSync(getOriginalPath(stub), "utf8")).toBe(messages.find((message) => message.id === id).text);
    expect(statSync(getOriginalPath(stub)).mode & 0o777).toBe(0o600);
  }
  const pruned = applyStubs(messages, stubs);
  expect(reply.freedChars).toBe(countChars(messages) - countChars(pruned));
  expect(reply.nextCheckChars).toBeGreaterThan(countChars(pruned));
  expect(reply.dropThinking).toBeUndefined();
  expect((await sandbox.prune({ messages: pruned })).replacements).toEqual([]);
  expect((await sandbox.pith(["cat", getOriginalPath(stubs.read0)])).stdout).toBe(createSource("read0"));
});

test("a short history says when to call again, and a bound model's reply says to drop its thinking", async () => {
  const { prune } = createPruneSandbox();
  expect(await prune({ messages: [], model: null })).toEqual({
    replacements: [],
    freedChars: 0,
    nextCheckChars: 40_000,
  });
  expect(await prune({ messages: createReads(9), model: "claude-opus-5-5", compacting: true })).toHaveProperty(
    "dropThinking",
    true,
  );
});

test("if the originals cannot be saved, the results stay and the fault is logged", async () => {
  const sandbox = createPruneSandbox();
  const reply = await sandbox.prune({ messages: createReads(40) }, { TMPDIR: sandbox.write("file", "") });
  expect(reply).toMatchObject({ replacements: [], freedChars: 0 });
  expect(readFileSync(join(sandbox.home, ".local/state/pith/faults.jsonl"), "utf8")).toContain("prune-json");
});

test("originals return after the temp directory was emptied, but not after `pith clear`", async () => {
  const sandbox = createPruneSandbox();
  const messages = [...createExchange("odd", { toolName: "fetch" }, "\uFEFFé 😀\r\n".repeat(900)), ...createReads(40)];
  const stubs = toStubs(await sandbox.prune({ messages }));
  const path = getOriginalPath(stubs.odd);
  const backupPath = join(sandbox.home, `.local/state/pith/pruned/${basename(dirname(path))}.jsonl`);
  expect(statSync(backupPath).mode & 0o777).toBe(0o600);
  appendFileSync(backupPath, '{"version":1,"id":"cut short by a full d');
  rmSync(dirname(dirname(path)), { recursive: true });

  await sandbox.prune({ messages: applyStubs(messages, stubs) });
  for (const [id, stub] of Object.entries(stubs)) {
    expect(readFileSync(getOriginalPath(stub), "utf8")).toBe(messages.find((message) => message.id === id).text);
  }
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await sandbox.pith(["ls"])).stdout).toContain("read src/read");

  await sandbox.pith(["clear"]);
  await sandbox.prune({ messages: applyStubs(messages, stubs) });
  expect([path, backupPath].map(existsSync)).toEqual([false, false]);
});

test("a backup expires unless a conversation names one of its originals", async () => {
  const sandbox = createPruneSandbox();
  const [named, unnamed] = ["1", "2"].map((hour) => sandbox.write(`home/.local/state/pith/pruned/${hour}.jsonl`, ""));
  for (const path of [named, unnamed]) utimesSync(path, 1, 1);
  await sandbox.prune({
    messages: [{ role: "tool", text: "[pith: pruned 9-line read, saved in /tmp/pith-0/1/123456]" }],
  });
  await sandbox.prune({ messages: createReads(40) });
  expect([named, unnamed].map(existsSync)).toEqual([true, false]);
});

test("a batch that frees less than minFreedChars is neither returned nor saved", async () => {
  const sandbox = createPruneSandbox();
  const request = { messages: createReads(40), compacting: true };
  expect((await sandbox.prune({ ...request, minFreedChars: countChars(request.messages) })).replacements).toEqual([]);
  expect((await sandbox.pith(["ls"])).stdout).not.toContain("read src/");
  expect((await sandbox.prune({ ...request, minFreedChars: 1000 })).freedChars).toBeGreaterThan(1000);
});

test("a paused pith prunes nothing for a host", async () => {
  const sandbox = createPruneSandbox();
  await sandbox.pith(["pause"]);
  expect((await sandbox.prune({ messages: createReads(40), host: "pi" })).replacements).toEqual([]);
});

test.each([
  [
    "an eviction",
    (sandbox) => sandbox.pith(["reduce"], { stdin: NOISY_OUTPUT, env: { PITH_COMPACT_KEEP_BYTES: "1" } }),
  ],
  ["another batch", (sandbox) => sandbox.prune({ messages: createReads(40, "other") })],
])(
  "an original that a conversation still names survives %s, and one that it does not name expires",
  async (_, evict) => {
    const sandbox = createPruneSandbox();
    const stubs = toStubs(await sandbox.prune({ messages: createReads(40) }));
    // Make the batch a month old.
    const directory = dirname(getOriginalPath(stubs.read0));
    const [hour, oldHour] = [basename(directory), String(basename(directory) - 720)];
    renameSync(directory, join(dirname(directory), oldHour));
    const indexPath = join(dirname(directory), oldHour, "index.jsonl");
    await Bun.write(indexPath, readFileSync(indexPath, "utf8").replaceAll(`"${hour}-`, `"${oldHour}-`));
    const [named, unnamed] = [stubs.read0, stubs.read1].map((stub) => stub.replace(`/${hour}/`, `/${oldHour}/`));
    for (const stub of [named, unnamed]) utimesSync(getOriginalPath(stub), 1, 1);

    await sandbox.prune({ messages: applyStubs(createReads(1), { read0: named }) });
    await evict(sandbox);
    expect([named, unnamed].map((stub) => existsSync(getOriginalPath(stub)))).toEqual([true, false]);
  },
);

test("stats count the requests after a batch, less its rewrite and the reads of originals", async () => {
  const sandbox = createPruneSandbox();
  const prune = (messages, fields = {}) => sandbox.prune({ messages, host: "pi", session: "s3cret", ...fields });
  const reply = await prune(createReads(40));
  const first = (await sandbox.stats()).pruning;
  expect(first).toMatchObject({ results: reply.replacements.length, batches: 1, tokensNotSent: 0 });
  expect(first.saved).toBeCloseTo(-1.15 * first.rewrittenTokens, -1);
  expect((await sandbox.pith(["stats"])).stdout).toStartWith("Pruning added");

  const stubs = toStubs(reply);
  const messages = applyStubs(createReads(40), stubs);
  for (let index = 0; index < 10; index++) messages.push(...createExchange(`e${index}`, { toolName: "other" }, "ok"));
  messages.push(
    ...createExchange("recall", { toolName: "read", args: { path: getOriginalPath(stubs.read0) } }, "x".repeat(4000)),
  );
  await prune(messages, { model: "claude-opus-5-5" });
  const { pruning } = await sandbox.stats();
  expect(pruning).toMatchObject({ reads: 1, readTokens: 1000, tokensNotSent: 11 * Math.round(reply.freedChars / 4) });
  expect(pruning.saved).toBeLessThan(0.1 * pruning.tokensNotSent + first.saved - 1250);
  expect((await sandbox.stats("--source", "codex")).pruning.saved).toBe(0);
  expect(readFileSync(join(sandbox.home, ".local/state/pith/stats/prune/log.jsonl"), "utf8")).not.toContain("s3cret");
});

test("stats claim no saving where the host would have summarised", async () => {
  const sandbox = createPruneSandbox();
  const stubs = toStubs(await sandbox.prune({ messages: createReads(40), host: "pi", compacting: true }));
  await sandbox.prune({ messages: applyStubs(createReads(42), stubs), host: "pi" });
  expect((await sandbox.stats()).pruning).toMatchObject({ batches: 1, saved: 0 });
});

test.each([
  ["{", "the request is not JSON"],
  ["[]", "the request must be an object"],
  ["{}", "messages in the request is missing"],
  ['{"messages":[{"role":"tool","text":1}]}', "messages[0].text in the request must be a string"],
])("%s is refused: %s", async (stdin, message) => {
  const { stdout, stderr, exitCode } = await createPruneSandbox().pith(["prune-json"], { stdin });
  expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 1 });
  expect(stderr).toContain(message);
});
