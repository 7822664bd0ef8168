import { afterEach, expect, test } from "bun:test";
import { chownSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "../support/pith.ts";
import { buildNeovimEnv, createAgent, startNeovim, stopNeovims, waitUntil } from "./preview-neovim.ts";

afterEach(stopNeovims);

/** For each instance, whether an edit reaches it. */
async function findReachedInstances(sandbox, instances, options) {
  const claude = createAgent(sandbox, options);
  expect(await claude.write("a.txt", "x").pre()).toBeUndefined();
  const counts = await Promise.all(instances.map(async (nvim) => (await nvim.panes()).length));
  await claude.event("Stop");
  return counts;
}

test("the setting comes first, then $NVIM if it works on the project, then the longest directory", async () => {
  const sandbox = createSandbox();
  const directories = ["project", "project/sub", "project-b", "home"];
  const all = await Promise.all(
    directories.map((directory) => startNeovim(sandbox, { cwd: join(sandbox.root, directory) })),
  );
  const cwd = join(sandbox.cwd, "sub/deep");
  mkdirSync(cwd);
  expect(await findReachedInstances(sandbox, all, {})).toEqual([1, 0, 0, 0]);
  expect(await findReachedInstances(sandbox, all, { cwd })).toEqual([0, 1, 0, 0]);
  const staleEnv = { NVIM: all[2].address };
  expect(await findReachedInstances(sandbox, all, { cwd, env: staleEnv })).toEqual([0, 1, 0, 0]);
  const env = { NVIM: all[0].address };
  expect(await findReachedInstances(sandbox, all, { cwd, env })).toEqual([1, 0, 0, 0]);
  expect(
    await findReachedInstances(sandbox, all, { cwd, env: { ...env, PITH_PREVIEW_SOCKET: all[3].address } }),
  ).toEqual([0, 0, 0, 1]);
});

test("another project's Neovim gets nothing, not even the Lua", async () => {
  const sandbox = createSandbox();
  const other = await startNeovim(sandbox, { cwd: join(sandbox.root, "project-b") });
  await createAgent(sandbox, { env: { NVIM: other.address } }).event("UserPromptSubmit");
  expect(await findReachedInstances(sandbox, [other], { env: { NVIM: other.address } })).toEqual([0]);
  expect(await other.lua("return package.loaded.pith == nil")).toBe(true);
});

test("one that listens under the temp directory, or by another app name, is found", async () => {
  const sandbox = createSandbox();
  const nvim = await startNeovim(sandbox, { env: { XDG_RUNTIME_DIR: undefined, NVIM_APPNAME: "lazy" } });
  expect(nvim.address).toStartWith(sandbox.tmp);
  expect(await findReachedInstances(sandbox, [nvim], {})).toEqual([1]);
});

test("a dead socket is skipped, also in $NVIM", async () => {
  const sandbox = createSandbox();
  const dead = await startNeovim(sandbox);
  await stopNeovims();
  expect(await findReachedInstances(sandbox, [], { env: { NVIM: dead.address } })).toEqual([]);
  expect(await findReachedInstances(sandbox, [await startNeovim(sandbox)], { env: { NVIM: dead.address } })).toEqual([
    1,
  ]);
});

test.each([
  ["a hit-enter prompt", ':echo "a\\nb"<CR>', "<CR>"],
  ["a question", ":call confirm('Sure?')<CR>", "<CR>"],
])("at %s nothing is shown, then or later, and nothing waits", async (_, keys, release) => {
  const sandbox = createSandbox();
  const nvim = await startNeovim(sandbox);
  const isAtPrompt = async () => (await nvim.request("nvim_get_mode")).mode.startsWith("r");
  await nvim.type(keys);
  await waitUntil(isAtPrompt);
  // Waiting for either would outlast the test.
  const env = { PITH_PREVIEW_BUSY_MS: "1000000" };
  expect(await createAgent(sandbox, { env }).write("a.txt", "x").pre()).toBeUndefined();
  expect(
    await createAgent(sandbox, { env: { ...env, NVIM: nvim.address } })
      .write("a.txt", "x")
      .pre(),
  ).toBeUndefined();
  await nvim.type(release);
  await waitUntil(async () => !(await isAtPrompt()));
  expect(await nvim.panes()).toEqual([]);
});

test.if(process.platform === "linux")("another project's Neovim at a prompt holds no edit", async () => {
  const sandbox = createSandbox();
  const other = await startNeovim(sandbox, { cwd: join(sandbox.root, "project-b") });
  await other.type(':echo "a\\nb"<CR>');
  await waitUntil(async () => (await other.request("nvim_get_mode")).blocking);
  const env = { PITH_PREVIEW_GATE: "editor", NVIM: other.address };
  expect(await findReachedInstances(sandbox, [], { env })).toEqual([]);
});

test("a preview that half a command kept open closes with the next event", async () => {
  const sandbox = createSandbox();
  const [nvim, claude] = [await startNeovim(sandbox), createAgent(sandbox)];
  await claude.write("a.txt", "x").pre();
  await nvim.type("g");
  await waitUntil(async () => (await nvim.request("nvim_get_mode")).blocking);
  await createAgent(sandbox, { env: { PITH_PREVIEW_BUSY_MS: "50" } }).event("Stop");
  await nvim.type("<Esc>");
  expect(await nvim.panes()).toHaveLength(1);
  await claude.event("UserPromptSubmit");
  expect(await nvim.panes()).toEqual([]);
});

test("a gate waits for Neovim to finish a moment's work", async () => {
  const sandbox = createSandbox();
  const nvim = await startNeovim(sandbox);
  const working = nvim.lua("vim.uv.sleep(300)");
  const env = { PITH_PREVIEW_GATE: "ask", PITH_PREVIEW_BUSY_MS: "1" };
  expect(await createAgent(sandbox, { env }).write("a.txt", "x").pre()).toMatchObject({ permissionDecision: "ask" });
  await working;
});

test("a stopped Neovim is given up on", async () => {
  const sandbox = createSandbox();
  const nvim = await startNeovim(sandbox);
  nvim.child.kill("SIGSTOP");
  expect(await findReachedInstances(sandbox, [], { env: { PITH_PREVIEW_BUSY_MS: "50" } })).toEqual([]);
  nvim.child.kill("SIGCONT");
  expect(await nvim.panes()).toEqual([]);
});

test.if(process.getuid() === 0)("a socket that someone else owns is not used, even when named", async () => {
  const sandbox = createSandbox();
  const nvim = await startNeovim(sandbox);
  chownSync(nvim.address, 12345, 12345);
  expect(await findReachedInstances(sandbox, [nvim], { env: { NVIM: nvim.address } })).toEqual([0]);
});

test("doctor says which Neovim it would use", async () => {
  const sandbox = createSandbox();
  await sandbox.pith(["install", "claude-code", "--with", "preview"]);
  const doctor = async () => (await sandbox.pith(["doctor"], { env: buildNeovimEnv(sandbox) })).stdout;
  expect(await doctor()).toContain("no Neovim answers");
  const nvim = await startNeovim(sandbox);
  expect(await doctor()).toContain(nvim.address);
  expect(await nvim.lua("return package.loaded.pith == nil")).toBe(true);
});
