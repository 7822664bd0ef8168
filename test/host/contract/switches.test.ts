import { expect, test } from "bun:test";
import { createSandbox } from "../../support/pith.ts";

test.each([
  ["gemini-cli", ".gemini", '"hooksConfig": { "enabled": false }'],
  ["qwen-code", ".qwen", '"disableAllHooks": true'],
  ["codebuddy", ".codebuddy", '"disableAllHooks": true'],
])("install warns when %s has hooks off, but not for a comment", async (host, directory, setting) => {
  for (const prefix of ["", "// "]) {
    const sandbox = createSandbox();
    sandbox.write(`home/${directory}/settings.json`, `\ufeff{\r\n${prefix}${setting}\r\n}`);
    const { stdout, stderr } = await sandbox.pith(["install", host, "--with", "turns"]);
    expect((stdout + stderr).includes("so no hook runs")).toBe(prefix === "");
  }
});
