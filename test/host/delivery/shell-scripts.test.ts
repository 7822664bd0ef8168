import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import claudeCode from "../../../plugins/claude-code.ts";
import codex from "../../../plugins/codex.ts";
import {
  buildDelegationScript,
  escapeBashEnv,
  SHELL_WORD_PATTERN,
  unquoteShell,
} from "../../../src/host/delivery/shell-scripts.ts";
import { quoteShell } from "../../../src/system/quote.ts";
import { createSandbox, PITH } from "../../support/pith.ts";
import { getPropertyOptions } from "../../support/properties.ts";

const LOG = 'echo ran >> runs; for n in $(seq 400); do echo "INFO copied record $n to the archive"; done; exit 3';
const CLOSING = /\[pith: full output in /g;

/** Runs the command in a bash that reads `copies` of the delegation script first. Droid's adapter takes any script. */
async function runDelegated(command, { binary = PITH, condition = ":", copies = 1, flags = [], env, profile } = {}) {
  const sandbox = createSandbox();
  const code = `${buildDelegationScript({ binary, host: "droid", condition, timestampFile: '"$BASH_ENV"' })}\n`.repeat(
    copies,
  );
  const startup = sandbox.write("home/a $b `c`/start.sh", `${code}unset BASH_ENV\n`);
  if (profile) sandbox.write("home/.bash_profile", profile);
  const result = await sandbox.run(["bash", ...flags, "-c", command], {
    env: { BASH_ENV: escapeBashEnv(startup), SHLVL: "1", ...env },
  });
  return {
    ...result,
    runs: readFileSync(join(sandbox.cwd, "runs"), "utf8"),
    closings: result.stdout.match(CLOSING)?.length ?? 0,
  };
}

describe("the delegation script", () => {
  test.each([1, 3])("compacts once and runs once, from %d copies", async (copies) => {
    expect(await runDelegated(LOG, { copies })).toMatchObject({
      closings: 1,
      runs: "ran\n",
      exitCode: 3,
      stderr: "",
    });
  });

  test.each([
    ["a shell of another shape", { condition: "false" }],
    ["a missing binary", { binary: "/nonexistent/pith" }],
    ["a variable that Bun obeys", { env: { BUN_BE_BUN: "1" } }],
    ["PITH_RAW", { env: { PITH_RAW: "1" } }],
    ["a profile too large to carry over", { flags: ["-l"], profile: "large=$(printf %02000000d 0)" }],
  ])("leaves the output alone for %s", async (_, options) => {
    const result = await runDelegated(LOG, options);
    expect(result).toMatchObject({ closings: 0, runs: "ran\n", exitCode: 3, stderr: "" });
    expect(result.stdout.split("\n")).toHaveLength(401);
  });

  test("works under set -eu", async () => {
    expect(await runDelegated(LOG, { flags: ["-eu"] })).toMatchObject({ closings: 1, exitCode: 3, stderr: "" });
  });

  test("a login shell reads its profile once, and keeps what that defined", async () => {
    const profile = `echo profile >> runs; list=("a b" c); greet() { echo "hello \${list[0]}"; }; set -o pipefail`;
    const result = await runDelegated(`greet; shopt login_shell; false | true || echo failed; ${LOG}`, {
      flags: ["-l"],
      profile,
    });
    expect(result).toMatchObject({ closings: 1, runs: "profile\nran\n" });
    expect(result.stdout).toMatch(/^hello a b\nlogin_shell\s+on\nfailed\n/);
  });

  test.each(
    [
      ["bash", "", "once", "startup\nran\n"],
      ["bash", "large=$(printf %0200000d 0)", "twice", "startup\nstartup\nran\n"],
      ["zsh", "", "once", "startup\nran\n"],
      ["zsh", "large=$(printf %0200000d 0)", "twice", "startup\nstartup\nran\n"],
    ].filter(([shell]) => Bun.which(shell)),
  )("%s, after a start-up file with %j, has read it %s and keeps its state", async (shell, extra, _, expectedRuns) => {
    const sandbox = createSandbox();
    const definitions = `echo startup >> runs; text="it's \\$a"; greet() { echo "hello $text"; }; set -o pipefail; ${extra}`;
    const startupFile = sandbox.write("home/.zshenv", definitions);
    const options = { binary: PITH, host: "droid", condition: ":", timestampFile: ".", rereadFiles: "*/snapshot" };
    const script = `${buildDelegationScript(options)}\ngreet; false | true || echo failed; echo "$BASH_ENV"; ${LOG}`;
    const { stdout, stderr } = await sandbox.run([shell, "-c", script], { env: { BASH_ENV: startupFile, SHLVL: "1" } });
    expect(stdout).toStartWith(`hello it's $a\nfailed\n${startupFile}\n`);
    expect([stdout.match(CLOSING).length, stderr]).toEqual([1, ""]);
    expect(readFileSync(join(sandbox.cwd, "runs"), "utf8")).toBe(expectedRuns);
  });

  test("death by a signal stays that", async () => {
    expect(await runDelegated("echo ran >> runs; kill -TERM $$")).toMatchObject({ signal: "SIGTERM" });
  });
});

describe("finding the command in a host's script", () => {
  const pieces = ["'", '"', "\\", " ", "\n", "$", "a", "é", "&& eval ", " && pwd -P >| x", "\nexec 'sh' -c "];
  const commands = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(""));
  const quotings = [
    quoteShell,
    (text) => `'${text.replaceAll("'", `'"'"'`)}'`,
    (text) => `"${text.replace(/[$`"\\]/g, "\\$&")}"`,
  ];
  const always = (check) =>
    fc.assert(fc.property(commands, fc.constantFrom(...quotings), check), getPropertyOptions(500));

  test("a quoted word gives back its text", () =>
    always((text, quote) => {
      expect(quote(text)).toMatch(new RegExp(`^${SHELL_WORD_PATTERN}$`));
      expect(unquoteShell(quote(text))).toBe(text);
    }));

  test("Claude Code", () =>
    always((command, quote) => {
      const script = `source s && eval "$(direnv export)"\n: && eval ${quote(command)} < /dev/null && pwd -P >| /t/cwd`;
      expect(claudeCode.compaction.commandIn(script)).toBe(command);
    }));

  test("Codex", () =>
    always((command, quote) => {
      const script = `__CODEX_SNAPSHOT_OVERRIDE_0=""\n\nexec '/bin/bash' -c ${quote(command)}`;
      expect(codex.compaction.commandIn(script)).toBe(command);
    }));

  test.each(["npm test", ": && eval 'npm test'"])("Claude Code reports the unknown script %s", (script) => {
    expect(() => claudeCode.compaction.commandIn(script)).toThrow("does not end in the known eval and pwd commands");
  });

  test("Claude Code's own query of the shell is skipped", () => {
    expect(claudeCode.compaction.commandIn(": && eval '\\builtin echo' && pwd -P >| /t/cwd")).toBeUndefined();
  });
});
