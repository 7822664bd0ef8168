import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { resolveStablePath } from "../../src/host/binary.ts";
import { buildCommandLine, buildHookArgs } from "../../src/host/command.ts";
import { extractBinaryPaths, isHookCommand, parseHookFeatures } from "../../src/host/recognize.ts";
import { createSandbox, PITH } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { createDemoSandbox } from "./demo.ts";

const args = buildHookArgs("demo", ["compact", "turns"], "post");

test("any directory's name reaches the program as text, and is read back", async () => {
  const sandbox = createSandbox();
  const names = fc.string({ unit: fc.constantFrom(..." '\"$`\\!*;&(=é#a"), minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(names, async (name) => {
    const binary = sandbox.write(`${name}/pith`, '#!/bin/sh\necho "$@"', { mode: 0o755 });
    const line = buildCommandLine(binary, args, "posix");
    expect((await sandbox.run(["sh", "-c", line])).stdout).toBe("hook demo post --with compact,turns\n");
    expect(extractBinaryPaths(line)).toEqual([binary]);
  });
  await fc.assert(property, getPropertyOptions(30));
});

test("the line is silent and succeeds once the binary is gone", async () => {
  const line = buildCommandLine("/gone/pith", args, "posix");
  expect(await createSandbox().run(["sh", "-c", line])).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
});

test.each([{ BUN_BE_BUN: "1" }, { BUN_OPTIONS: "--preload ./evil.js" }])("%j does not reach pith", async (env) => {
  const sandbox = createDemoSandbox('reply: () => "answered"');
  sandbox.write("project/evil.js", "process.exit(2)");
  const line = buildCommandLine(PITH, ["hook", "demo"], "posix");
  expect((await sandbox.run(["sh", "-c", line], { env, stdin: '{"cwd":"/","output":""}' })).stdout).toBe('"answered"');
});

test("Windows shells get their own quoting", () => {
  expect(buildCommandLine("C:/O'Neil’s $x/pith.exe", args, "powershell")).toContain(
    "& 'C:/O''Neil’’s $x/pith.exe' hook demo post --with 'compact,turns' 2>$null",
  );
  expect(buildCommandLine("C:/A & B/pith.exe", args, "cmd")).toContain(
    '"C:\\A & B\\pith.exe" hook demo post --with "compact,turns" 2>nul',
  );
  expect(() => buildCommandLine("C:/%PATH%/pith.exe", args, "cmd")).toThrow("cannot quote");
});

test.each(["posix", "powershell", "cmd"])("a %s line is known by its host, and gives its features back", (shell) => {
  const line = buildCommandLine("/any/name", args, shell);
  expect([isHookCommand(line, "demo"), isHookCommand(line, "dem")]).toEqual([true, false]);
  expect(parseHookFeatures(JSON.stringify({ line }), "demo")).toEqual(["compact", "turns"]);
});

test.each([
  ["pith hook demo", true],
  ["'/a b/pith' hook demo --with turns 2>/dev/null || true", true],
  ["rtk hook demo", false],
  ["pith hook demo-two", false],
  ["log && pith hook demo", false],
  ["pith hook demo | tee log", false],
  ["pith hook demo\nrm x", false],
])("%j is ours: %p", (line, ours) => expect(isHookCommand(line, "demo")).toBe(ours));

test.each([
  ["brew/Cellar/pith/1.2.3_1/bin/pith", "brew/opt/pith/bin/pith"],
  ["scoop/apps/pith/1.2.3/pith.exe", "scoop/apps/pith/current/pith.exe"],
  ["mise/installs/pith/1.2.3/pith", "mise/installs/pith/latest/pith"],
  ["global/5/.pnpm/pith@1.2.3/node_modules/pith/dist/pith", "global/5/node_modules/pith/dist/pith"],
])("%s is called through its package manager's link, if that exists", (real, link) => {
  const sandbox = createSandbox();
  expect(resolveStablePath(sandbox.write(real, ""))).toBe(join(sandbox.root, real));
  sandbox.write(link, "");
  expect(resolveStablePath(join(sandbox.root, real))).toBe(join(sandbox.root, link));
});
