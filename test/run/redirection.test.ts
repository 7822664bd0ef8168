import { expect, test } from "bun:test";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NOISY, NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox, PITH } from "../support/pith.ts";

const hasProc = process.platform === "linux";
const SHELLS = ["bash", "sh", "zsh"].filter((shell) => Bun.which(shell));

function createSandboxWithJob() {
  const sandbox = createSandbox();
  sandbox.write("project/job", `#!/bin/bash\n${NOISY}`, { mode: 0o755 });
  return sandbox;
}

const SCRIPTS = [
  "pith wrap -- ./job > out",
  "pith wrap -- ./job >> out",
  "pith wrap -- ./job > out; true",
  "{ pith wrap -- ./job; } > out; true",
  "pith wrap -- ./job > out 2> err",
  "pith wrap --store -- ./job > out",
  ...(hasProc
    ? [
        "pith wrap -- ./job > out 2>&1",
        "pith wrap -- ./job | cat > out",
        "timeout 60 pith wrap -- ./job 2>&1 | cat > out",
        'printf "%s\\n" "$(pith wrap -- ./job)" > out',
      ]
    : []),
];

test.each(SHELLS.flatMap((shell) => SCRIPTS.map((script) => [shell, script])))(
  "%s: `%s` is unchanged",
  async (shell, script) => {
    const sandbox = createSandboxWithJob();
    await sandbox.run([shell, "-c", script]);
    expect(readFileSync(join(sandbox.cwd, "out"), "utf8") === NOISY_OUTPUT).toBe(true);
  },
);

test.each([
  ["directly", [PITH, "wrap", "--", "./job"], "w"],
  ["through a shell", ["bash", "-c", "pith wrap -- ./job; true"], "w"],
  ["and closes it at once", ["bash", "-c", "sleep 0.2; pith wrap -- ./job; true"], "a"],
])("a host that captures into a file %s gets compaction", async (_name, argv, flags) => {
  const sandbox = createSandboxWithJob();
  const path = join(sandbox.cwd, "captured");
  const fd = openSync(path, flags);
  const child = Bun.spawn(argv, { cwd: sandbox.cwd, env: sandbox.env, stdout: fd, stderr: fd });
  if (flags === "a") closeSync(fd);
  await child.exited;
  if (flags !== "a") closeSync(fd);
  expect(readFileSync(path, "utf8")).toContain("[pith: full output in ");
});

test("a host that captures through a pipe of its own gets compaction", async () => {
  const script = 'IO.popen(["bash", "-c", "pith wrap -- ./job; true"]) { |pipe| print pipe.read }';
  expect((await createSandboxWithJob().run(["ruby", "-e", script])).stdout).toContain("[pith: full output in ");
});
