import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { formatSuggestion } from "../../src/system/suggest.ts";
import { createSandbox, ROOT } from "../support/pith.ts";

const COMMANDS = readdirSync(join(ROOT, "src/cli"))
  .filter((name) => !name.startsWith("_"))
  .map((name) => name.replace(".ts", ""));

test("--version is the package's", async () => {
  expect((await createSandbox().pith(["--version"])).stdout).toBe(`${version}\n`);
});

test("help lists every command, and each has its own, without colour in a pipe", async () => {
  const sandbox = createSandbox();
  const { stdout } = await sandbox.pith([]);
  expect(stdout).toMatch(/^Set up\n {2}install /m);
  expect(stdout.split("\n").filter((line) => line.length > 100)).toEqual([]);
  for (const name of COMMANDS) {
    expect(stdout).toMatch(new RegExp(`^ +${name} +\\w`, "m"));
    const help = await sandbox.pith([name, "--help"]);
    expect(help).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`USAGE pith ${name}`) });
  }
});

test.each([
  [["wrpa"], 'unknown command "wrpa". Did you mean "wrap"?'],
  [["constructor"], 'unknown command "constructor". See pith --help.'],
  [["ls", "--fromat", "json"], 'unknown option --fromat. Did you mean "--format"?'],
  [["ls", "--limit"], "--limit needs a value"],
  [["ls", "--format", "xml"], "xml"],
  [["cat"], "ID"],
])("%p is refused in one line", async (args, message) => {
  const run = await createSandbox().pith(args);
  expect(run).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
  expect(run.stderr).toMatch(/^pith: [ -~]+\n$/);
});

test("a suggestion takes part of a name, and stays quiet when nothing is near", () => {
  expect(formatSuggestion("Claude", ["codex", "claude-code"])).toContain("claude-code");
  expect(formatSuggestion("kubernetes", ["codex", "claude-code"])).toBe("");
});

test.each([
  ["pith ver", "verify"],
  ["pith wrap --tr", "--trace"],
  ["pith install --dry-run clau", "claude-code"],
  ["pith turns un", "undo"],
])("bash completes `%s`", async (line, word) => {
  const script = `eval "$(pith completions bash)"; COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _pith; echo "\${COMPREPLY[@]}"`;
  expect((await createSandbox().sh(script)).stdout).toBe(`${word}\n`);
});

test("an option may come before its subcommand", async () => {
  const sandbox = createSandbox();
  const run = await sandbox.sh("git init -q && pith turns --format json on");
  expect(JSON.parse(run.stdout)).toBeObject();
});
