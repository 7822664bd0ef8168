import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/pith.ts";
import { buildDemoPlugin, createDemoSandbox } from "./demo.ts";

const PLUGINS = "home/.config/pith/plugins";
const LOG = `${"Downloading a piece of the archive\n".repeat(2000)}error: it broke\n`;
const payload = (sandbox) => JSON.stringify({ cwd: sandbox.cwd, output: LOG });

test("the guide's example installs, compacts and passes doctor in the compiled binary", async () => {
  const sandbox = createDemoSandbox();
  const [, source] = /```ts\n([\s\S]*?)```/.exec(readFileSync(join(ROOT, "docs/adapters.md"), "utf8"));
  sandbox.write(`${PLUGINS}/acme.ts`, source);
  sandbox.write("home/.acme/.keep", "");
  expect((await sandbox.json(["doctor", "acme"])).hosts[0].found).toBe(true);
  await sandbox.pith(["install", "acme"]);
  const { command } = JSON.parse(sandbox.read("home/.acme/settings.json")).hooks.AfterShell[0];
  const stdin = JSON.stringify({ session: "s", cwd: sandbox.cwd, command: "make", output: LOG, exit_code: 2 });
  const { output } = JSON.parse((await sandbox.run(["sh", "-c", command], { stdin })).stdout);
  expect(output).toContain("error: it broke");
  expect(output.length).toBeLessThan(1000);
  const { findings } = (await sandbox.json(["doctor", "acme"])).hosts[0];
  expect(findings).toContainEqual({ status: "ok", message: "a sample was compacted through the hook" });
});

test("a .js file replaces a built-in host, and may import a neighbour", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write(`${PLUGINS}/_shared.ts`, "export const answer: string = 'mine'");
  const plugin = buildDemoPlugin('name: "agents-md", reply: () => answer');
  sandbox.write(`${PLUGINS}/agents-md.js`, `import { answer } from "./_shared.ts";${plugin}`);
  expect((await sandbox.pith(["hook", "agents-md"], { stdin: payload(sandbox) })).stdout).toBe('"mine"');
  expect((await sandbox.pith(["hosts"])).stdout).toMatch(/^agents-md \(drop-in\)/m);
  expect((await sandbox.json(["doctor"])).findings).toEqual([]);
});

test("a hook loads no plugin but its own, none from a project, and none by a path", async () => {
  const sandbox = createDemoSandbox();
  const trap = `require("node:fs").writeFileSync(${JSON.stringify(join(sandbox.home, "ran"))}, "")`;
  for (const directory of [PLUGINS, "home/.config/pith", "project/.pith/plugins", "project/.config/pith/plugins"]) {
    sandbox.write(`${directory}/${directory === PLUGINS ? "other" : "trap"}.ts`, trap);
  }
  const stdin = payload(sandbox);
  expect((await sandbox.pith(["hook", "demo"], { stdin })).stdout).toContain("it broke");
  for (const name of ["trap", "../trap", join(sandbox.cwd, ".pith/plugins/trap")])
    await sandbox.pith(["hook", name], { stdin });
  await sandbox.pith(["hook", "trap"], { stdin, env: { XDG_CONFIG_HOME: ".config" } });
  await sandbox.pith(["hook", "trap"], { stdin, env: { HOME: "." } });
  expect(sandbox.tree()["home/ran"]).toBeUndefined();
});

test("a missing package is not fetched", async () => {
  const sandbox = createDemoSandbox();
  let requests = 0;
  using registry = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++requests)) });
  sandbox.write(`${PLUGINS}/demo.ts`, `import "left-pad";${buildDemoPlugin()}`);
  const { stdout } = await sandbox.pith(["doctor", "demo"], { env: { BUN_CONFIG_REGISTRY: registry.url.href } });
  expect(stdout).toContain("Cannot find package 'left-pad'");
  expect(requests).toBe(0);
});

test.concurrent.each([
  ["\nconst a = ;", "line 2: Unexpected ;"],
  ["throw new Error('boom')", "boom"],
  ["export default 1", "the default export must be"],
  [buildDemoPlugin("read: undefined"), "read is missing"],
  [buildDemoPlugin('features: ["all"]'), 'features[0] must be "compact" or'],
  [`console.log("hi");${buildDemoPlugin()}`, "may not print with console.log"],
  [`process.stdout.write("hi");${buildDemoPlugin()}`, "may not print with process.stdout"],
  ["process.exit(2)", "may not call process.exit"],
  ["process.exitCode = 2", "the default export must be"],
  [`setInterval(() => {}, 9);${buildDemoPlugin()}`, "must be synchronous"],
  ["await new Promise(() => {}); export {}", "top-level await"],
  ["for (;;);", "did not finish in 3 seconds"],
])("broken plugin %# harms nothing, and doctor names it", async (source, cause) => {
  const sandbox = createDemoSandbox();
  sandbox.write(`${PLUGINS}/demo.ts`, source);
  const [hook, shell, doctor] = await Promise.all([
    sandbox.pith(["hook", "demo"], { stdin: payload(sandbox) }),
    sandbox.pith(["shell", "demo", "/bin/sh", "echo once; exit 7"]),
    sandbox.pith(["doctor", "demo", "agents-md"]),
  ]);
  expect(hook).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
  expect(shell).toMatchObject({ stdout: "once\n", stderr: "", exitCode: 7 });
  expect(doctor.stdout).toMatch(/^demo: broken\n.*demo\.ts: [\s\S]*agents-md: disabled/);
  expect([doctor.stdout, doctor.exitCode]).toEqual([expect.stringContaining(cause), 1]);
});

test("a plugin's functions are guarded too, and the fault reaches doctor", async () => {
  const sandbox = createDemoSandbox("reply: () => process.exit(2)");
  expect(await sandbox.pith(["hook", "demo"], { stdin: payload(sandbox) })).toMatchObject({ stdout: "", exitCode: 0 });
  expect((await sandbox.pith(["doctor", "demo"])).stdout).toMatch(/1 fault .*may not call process.exit/);
});

test("a broken plugin does not stop the other hosts' install, or the list", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write("home/.demo/hooks.json", "{}");
  sandbox.write(`${PLUGINS}/bad.ts`, "oops(");
  sandbox.write(`${PLUGINS}/My Host.ts`, "");
  const installed = await sandbox.pith(["install"]);
  expect([installed.stdout, installed.stderr]).toEqual([
    expect.stringMatching(/^Demo: 5/),
    expect.stringMatching(/skipped bad/),
  ]);
  expect((await sandbox.pith(["hosts"])).stdout).toMatch(
    /^bad \(drop-in\) +no +\?[\s\S]*^demo \(drop-in\) +yes +compact +after/m,
  );
  expect((await sandbox.pith(["doctor"])).stdout).toContain('"My Host" is not loaded');
});

test("a setup of the wrong shape is named", async () => {
  const sandbox = createDemoSandbox('setup: () => ({ files: [{ kind: "own", path: "/x" }] })');
  expect((await sandbox.pith(["install", "demo"])).stdout).toContain("setup().files[0].content is missing");
});
