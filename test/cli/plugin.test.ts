import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createDemoSandbox } from "../host/demo.ts";
import { ROOT } from "../support/pith.ts";

const DIRECTORY = "home/.config/pith/plugins/acme";

async function createPlugin(edit = (source) => source) {
  const sandbox = createDemoSandbox();
  expect((await sandbox.pith(["plugin", "new", "acme"])).exitCode).toBe(0);
  sandbox.write(`${DIRECTORY}/index.ts`, edit(sandbox.read(`${DIRECTORY}/index.ts`)));
  return { sandbox, payload: join(sandbox.root, DIRECTORY, "payload.json") };
}

test("a new plugin compacts its sample payload and installs", async () => {
  const { sandbox, payload } = await createPlugin();
  const { stdout, exitCode } = await sandbox.pith(["plugin", "test", "acme", payload]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/event: \{\s+"type": "post-tool".*reply: .*error: this is the sample/s);
  await sandbox.pith(["install", "acme"]);
  expect(sandbox.read("home/.acme/settings.json")).toContain("hook acme");
  expect((await sandbox.pith(["plugin", "new", "acme"])).stderr).toContain("index.ts already exists");
});

test("the written types accept the template and reject a wrong field", async () => {
  const checkTypes = async (edit?) => {
    const { sandbox } = await createPlugin(edit);
    return sandbox.run([join(ROOT, "node_modules/.bin/tsc"), "-p", join(sandbox.root, DIRECTORY)]);
  };
  expect(await checkTypes()).toMatchObject({ exitCode: 0, stdout: "" });
  expect((await checkTypes((source) => source.replace('route: "after"', 'route: "later"'))).stdout).toContain(
    '"later"',
  );
});

test.each([
  ["result: { output,", "result: { text: output,", /index\.ts: read\(\)\.shell\.result\.output is missing/],
  ["shell: { command,", "shell: { command: session.missing.name,", /index\.ts: line \d+: undefined is not an object/],
  ["contractVersion: 1", "contractVersion: 99", /contractVersion must be at most 1; update pith/],
])("a mistake in place of %s is named with its file", async (from, to, expected) => {
  const { sandbox, payload } = await createPlugin((source) => source.replace(from, to));
  const { stdout, stderr, exitCode } = await sandbox.pith(["plugin", "test", "acme", payload]);
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringMatching(expected)]);
});

test.each([[[]], [["demo"]]])("uninstall %p removes every entry of a deleted drop-in", async (names) => {
  const sandbox = createDemoSandbox();
  const plugin = join(sandbox.home, ".config/pith/plugins/demo.ts");
  const source = readFileSync(plugin, "utf8");
  sandbox.write("home/.demo/config.toml", "[env]\nENV = 'mine'\n");
  const before = sandbox.tree();
  await sandbox.pith(["install", "demo", "--with", "turns"]);
  rmSync(plugin);
  expect((await sandbox.pith(["uninstall", ...names])).stdout).toContain("Restart each host");
  sandbox.write("home/.config/pith/plugins/demo.ts", source);
  expect(sandbox.tree()).toEqual(before);
});
