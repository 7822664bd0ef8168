import { expect } from "bun:test";
import { mkdtempSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { NOISY, NOISY_OUTPUT } from "../support/outputs.ts";
import { ROOT } from "../support/pith.ts";

/** A PATH with the system's programs, but for some. */
export function buildPathWithout(sandbox, missing) {
  const directory = mkdtempSync(join(sandbox.root, "path"));
  for (const name of readdirSync("/usr/bin"))
    if (!missing.includes(name)) symlinkSync(join("/usr/bin", name), join(directory, name));
  return directory;
}

/** With `pith` on the sandbox's PATH and installed for CodeBuddy: doctor is content, and both `wrap` and the hook compact. */
export async function expectMainJob(sandbox) {
  expect(await sandbox.sh("pith doctor codebuddy")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("ok"),
  });

  const payload = await Bun.file(join(ROOT, "test/fixtures/payloads/codebuddy/PostToolUse.shell-ok.json")).json();
  payload.cwd = sandbox.cwd;
  payload.tool_response.stdout = NOISY_OUTPUT;
  const { hooks } = await Bun.file(join(sandbox.home, ".codebuddy/settings.json")).json();
  const hooked = await sandbox.sh(hooks.PostToolUse[0].hooks[0].command, { stdin: JSON.stringify(payload) });
  const wrapped = await sandbox.sh(`pith wrap -- bash -c '${NOISY}'`);
  for (const { stdout } of [hooked, wrapped]) {
    expect(stdout).toContain("error: record 1500 has no owner");
    expect(stdout.length).toBeLessThan(2000);
  }
}
