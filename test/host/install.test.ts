import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { listHostNames } from "../../src/host/load.ts";
import { createDemoSandbox } from "./demo.ts";

const HOOKS = "home/.demo/hooks.json";

function link(sandbox, path, target) {
  mkdirSync(dirname(join(sandbox.root, path)), { recursive: true });
  symlinkSync(target, join(sandbox.root, path));
}

async function install(sandbox, ...flags) {
  return (await sandbox.json(["install", "demo", ...flags])).hosts[0];
}

test("install counts its entries and is idempotent, and uninstall leaves no file or directory behind", async () => {
  const sandbox = createDemoSandbox();
  const before = sandbox.tree();
  expect(await install(sandbox)).toMatchObject({ changed: 5, active: ["compact"], notes: ["Restart Demo."] });
  const { ino } = statSync(join(sandbox.root, HOOKS));
  expect(await install(sandbox)).toMatchObject({ changed: 0, files: [], active: ["compact"] });
  expect(statSync(join(sandbox.root, HOOKS)).ino).toBe(ino);
  expect((await sandbox.pith(["uninstall", "demo"])).stdout).toStartWith("Demo: 5 entries changed");
  expect(sandbox.tree()).toEqual(before);
});

test.each(listHostNames())("%s comes and goes without a trace, for the user and the project", async (host) => {
  const sandbox = createDemoSandbox();
  const before = sandbox.tree();
  for (const scope of [[], ["--project"]]) {
    const [first] = (await sandbox.json(["install", host, "--rewrite", "--with", "compact,preview,turns", ...scope]))
      .hosts;
    expect(first.changed).toBeGreaterThan(0);
    const [second] = (await sandbox.json(["install", host, ...scope])).hosts;
    expect(second).toMatchObject({ changed: 0, active: first.active });
    await sandbox.pith(["uninstall", host, ...scope]);
    expect(sandbox.tree()).toEqual(before);
  }
});

test("byte-order marks, line endings, modes, links and empty files stay", async () => {
  const sandbox = createDemoSandbox();
  const target = sandbox.write("home/dotfiles/hooks.json", '\ufeff{\r\n\t"hooks": {"Post": []}\r\n}', { mode: 0o640 });
  link(sandbox, HOOKS, "../dotfiles/hooks.json");
  sandbox.write("home/.demo/config.toml", "\ufeff[env]\r\nENV = 'mine' # keep", { mode: 0o600 });
  sandbox.write("home/.demo/NOTES.md", "");
  const before = sandbox.tree();
  await install(sandbox);
  expect(sandbox.tree()[HOOKS]).toBe("-> ../dotfiles/hooks.json");
  expect(sandbox.read(HOOKS)).toMatch(/^\ufeff\{\r\n[\s\S]*hook demo/);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  await sandbox.pith(["uninstall"]);
  expect(sandbox.tree()).toEqual(before);
});

test("without the state directory, and after the user's edits, uninstall still takes just our entries", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write(HOOKS, '{\n  "a": 1\n}\n');
  sandbox.write("home/.demo/config.toml", "[env]\nENV = 'mine'\n");
  await install(sandbox);
  sandbox.write(HOOKS, sandbox.read(HOOKS).replace('"a": 1', '"a": 2'));
  rmSync(join(sandbox.home, ".local"), { recursive: true });
  await sandbox.pith(["uninstall", "demo"]);
  expect(sandbox.read(HOOKS)).toBe('{\n  "a": 2\n}\n');
  expect(sandbox.read("home/.demo/config.toml")).toBe("[env]\nENV = 'mine'\n");
  expect(existsSync(join(sandbox.home, ".demo/plugins/pith.js"))).toBe(false);
});

test("what pith remembers of a file does not outlast its entries", async () => {
  const sandbox = createDemoSandbox();
  await install(sandbox);
  expect(statSync(join(sandbox.root, HOOKS)).mode & 0o777).toBe(0o600);
  sandbox.write(HOOKS, "{}\n");
  await install(sandbox);
  await sandbox.pith(["uninstall", "demo"]);
  expect(sandbox.read(HOOKS)).toBe("{}\n");
});

test("a dry run shows the diff and writes nothing", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write(HOOKS, '{\n  "a": 1\n}\n');
  const before = sandbox.tree();
  const { stdout } = await sandbox.pith(["install", "demo", "--dry-run"]);
  expect(stdout).toContain("5 entries would change");
  expect(stdout).toContain('-  "a": 1\n+  "a": 1,\n+  "hooks": {');
  expect(sandbox.tree()).toEqual(before);
  expect(existsSync(join(sandbox.home, ".local"))).toBe(false);
});

describe("a refusal names the file and the cause, and changes no file", () => {
  const NOTES = "home/.demo/NOTES.md";
  test.each([
    ["hooks.json: not valid JSON: line 1", (sandbox) => sandbox.write(HOOKS, "{,}")],
    ["hooks.json: not UTF-8", (sandbox) => sandbox.write(HOOKS, Buffer.from("\ufeff{}", "utf16le"))],
    ["hooks.json: larger than 8 MB", (sandbox) => sandbox.write(HOOKS, " ".repeat(9 << 20))],
    ["config.toml: not valid TOML", (sandbox) => sandbox.write("home/.demo/config.toml", "[")],
    ["pith.js: this file is not pith's", (sandbox) => sandbox.write("home/.demo/plugins/pith.js", "// mine")],
    ["NOTES.md is a broken link to gone", (sandbox) => link(sandbox, NOTES, "gone")],
    [".demo is a broken link to gone", (sandbox) => link(sandbox, "home/.demo", "gone")],
    ["NOTES.md: ELOOP", (sandbox) => link(sandbox, NOTES, "NOTES.md")],
    ["NOTES.md: not a regular file", (sandbox) => sandbox.write(`${NOTES}/inside`, "")],
    ["NOTES.md: the file is read-only", (sandbox) => chmodSync(sandbox.write(NOTES, "x"), 0o444)],
    [
      "NOTES.md: the file has other hard links",
      (sandbox) => linkSync(sandbox.write(NOTES, "x"), join(sandbox.home, "twin")),
    ],
  ])("%s", async (cause, arrange) => {
    const sandbox = createDemoSandbox();
    arrange(sandbox);
    const before = sandbox.tree();
    const { stdout, exitCode } = await sandbox.pith(["install", "demo"]);
    expect(stdout).toContain(cause);
    expect(exitCode).toBe(1);
    expect(sandbox.tree()).toEqual(before);
  });
});

test("uninstall leaves a stranger's file that has our name", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write("home/.demo/plugins/pith.js", "// mine");
  expect((await sandbox.pith(["uninstall", "demo"])).exitCode).toBe(0);
  expect(sandbox.read("home/.demo/plugins/pith.js")).toBe("// mine");
});

describe("features", () => {
  test("add up, are kept by a plain install, and go with their files", async () => {
    const sandbox = createDemoSandbox();
    expect((await install(sandbox, "--with", "turns")).active).toEqual(["compact", "turns"]);
    expect((await install(sandbox, "--with", "preview")).active).toEqual(["compact", "preview", "turns"]);
    expect((await install(sandbox, "--without", "compact,turns")).active).toEqual(["preview"]);
    expect(await install(sandbox)).toMatchObject({ active: ["preview"], changed: 0 });
    expect(Object.keys(JSON.parse(sandbox.read(HOOKS)).hooks)).toEqual(["Post"]);
    expect(existsSync(join(sandbox.home, ".demo/config.toml"))).toBe(false);
  });

  test("move with entries that lie in another of the host's files", async () => {
    const sandbox = createDemoSandbox();
    sandbox.write("home/.demo/local.json", '{"a": 1, "Post": [{"command": "pith hook demo --with compact,turns"}]}');
    expect((await install(sandbox)).active).toEqual(["compact", "turns"]);
    expect(sandbox.read("home/.demo/local.json")).toBe('{"a": 1}');
  });

  test("may be given in several flags", async () => {
    expect((await install(createDemoSandbox(), "--with", "turns", "--with=preview")).active).toHaveLength(3);
  });

  test("rewriting needs --rewrite, and its cost is stated", async () => {
    const sandbox = createDemoSandbox('compaction: { route: "rewrite", optIn: "Rules see the wrapper" }');
    const { stdout } = await sandbox.pith(["install", "demo", "--with", "compact"]);
    expect(stdout).toContain("compact: off; turn on with: pith install demo --rewrite\n    Rules see the wrapper");
    expect(existsSync(join(sandbox.home, ".demo"))).toBe(false);
    expect(await install(sandbox, "--rewrite")).toMatchObject({
      active: ["compact"],
      warnings: ["Rules see the wrapper"],
    });
  });

  test("another opt-in needs --with compact", async () => {
    const sandbox = createDemoSandbox('compaction: { route: "after", optIn: "Shown as errors" }');
    expect((await install(sandbox, "--rewrite", "--with", "turns")).active).toEqual(["turns"]);
    expect((await install(sandbox, "--with", "compact")).active).toEqual(["compact", "turns"]);
  });

  test.each([
    [["--with", "turn"], '"turn" is not a feature'],
    [["--with", "turns", "--without", "turns"], "turns is in both"],
    [["dmo"], 'unknown host "dmo". Did you mean "demo"?'],
  ])("%j stops before any change", async (flags, message) => {
    const sandbox = createDemoSandbox();
    const { stderr, exitCode } = await sandbox.pith(["install", "demo", ...flags]);
    expect([stderr, exitCode]).toEqual([expect.stringContaining(message), 1]);
    expect(existsSync(join(sandbox.home, ".demo"))).toBe(false);
  });
});

test("with no host named, those that are found are installed", async () => {
  const sandbox = createDemoSandbox();
  expect((await sandbox.pith(["install"])).stderr).toContain("found no host");
  mkdirSync(join(sandbox.home, ".demo"));
  expect((await sandbox.json(["install"])).hosts.map(({ host }) => host)).toEqual(["demo"]);
});

test("--project writes at the top of the repository, apart from the user's setup", async () => {
  const sandbox = createDemoSandbox();
  sandbox.write("project/.git/HEAD", "");
  mkdirSync(join(sandbox.cwd, "src/.git"), { recursive: true });
  const cwd = dirname(sandbox.write("project/src/a", ""));
  await install(sandbox);
  const before = sandbox.tree();
  await sandbox.pith(["install", "demo", "--project", "--with", "turns"], { cwd });
  expect(sandbox.read("project/.demo/hooks.json")).toContain("hook demo --with compact,turns");
  const listed = (await sandbox.json(["hosts"], { cwd })).find(({ name }) => name === "demo");
  expect(listed).toMatchObject({ found: true, installed: { user: ["compact"], project: ["compact", "turns"] } });
  expect((await sandbox.pith(["uninstall", "demo"], { cwd })).stdout).toContain("pith uninstall demo --project");
  await install(sandbox);
  await sandbox.pith(["uninstall", "--project"], { cwd });
  expect(sandbox.tree()).toEqual(before);
});

test("a project cannot lead the paragraph into a shell's start-up file", async () => {
  const sandbox = createDemoSandbox();
  link(sandbox, "project/AGENTS.md", sandbox.write("home/.bashrc", "# mine\n"));
  expect((await sandbox.pith(["install", "agents-md"])).stdout).toContain("outside the project");
  expect(sandbox.read("home/.bashrc")).toBe("# mine\n");
});

describe("a file with a manager", () => {
  const env = { DEMO_MANAGER: "keeper" };

  /** The manager notes its arguments, with the content of each file that it is given. */
  function createManagedSandbox(last = "") {
    const sandbox = createDemoSandbox();
    const script = `#!/bin/sh
for arg; do case $arg in */fragment.json|*/owned-source.json) /bin/cat "$arg"; echo;; *) echo "$arg";; esac; done > "$HOME/../call"
${last}`;
    sandbox.write("bin/keeper", script, { mode: 0o755 });
    return { ...sandbox, call: () => sandbox.read("call").trimEnd().split("\n") };
  }

  test("is registered and unregistered through it, with our standalone entries", async () => {
    const sandbox = createManagedSandbox();
    const common = ["--integration-id", "pith", "--target", join(sandbox.root, HOOKS)];
    await sandbox.pith(["install", "demo"], { env });
    expect(sandbox.call()).toEqual(["register", ...common, "--fragment", expect.stringContaining("hook demo")]);
    expect(existsSync(join(sandbox.root, HOOKS))).toBe(false);

    await install(sandbox);
    const text = sandbox.read(HOOKS);
    const ours = JSON.stringify(JSON.parse(text));
    await sandbox.pith(["install", "demo"], { env });
    expect(sandbox.call()).toEqual(["register", ...common, "--fragment", ours, "--owned-source", ours]);
    await sandbox.pith(["uninstall", "demo"], { env });
    expect(sandbox.call()).toEqual(["unregister", ...common, "--owned-source", ours]);
    expect(sandbox.read(HOOKS)).toBe(text);
  });

  test("is refused if a group mixes our command with others", async () => {
    const sandbox = createManagedSandbox();
    sandbox.write(
      HOOKS,
      JSON.stringify({ hooks: { Post: [{ hooks: [{ command: "pith hook demo" }, { command: "x" }] }] } }),
    );
    expect((await sandbox.pith(["install", "demo"], { env })).stdout).toContain("mixes pith's command with others");
    expect(existsSync(join(sandbox.root, "call"))).toBe(false);
  });

  test("that fails leaves the other files as they were", async () => {
    const sandbox = createManagedSandbox("echo locked >&2; exit 3");
    sandbox.write("home/.demo/config.toml", "a = 1\n", { mode: 0o600 });
    const before = sandbox.tree();
    expect((await sandbox.pith(["install", "demo"], { env })).stdout).toContain("keeper failed: locked");
    expect(sandbox.tree()).toEqual(before);
  });

  test("is not written through a link when the manager is absent", async () => {
    const sandbox = createDemoSandbox();
    link(sandbox, HOOKS, sandbox.write("home/rendered.json", "{}"));
    expect((await sandbox.pith(["install", "demo"], { env })).stdout).toContain("put keeper on PATH");
    expect(sandbox.read("home/rendered.json")).toBe("{}");
  });
});
