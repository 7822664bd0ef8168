import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { COMMIT, createProject, HOOK, readTreeState } from "./project.ts";

const everything = (directory) => JSON.stringify(readTreeState(directory));

test("a turn is listed with its host, conversation, times, masked prompt and files, and shown as a patch", async () => {
  const p = await createProject("seq 9 >a; seq 50 >old; echo s >s");
  await p.turn("seq 8 >a; mv old new; chmod 600 s", { session: "conversation-1", prompt: "use TOKEN=abc123\nprivate" });
  const [turn] = await p.json();
  expect(turn).toMatchObject({ number: 1, host: "claude-code", conversation: "conversation-1", status: "ended" });
  expect(turn.durationMs).toBeGreaterThan(0);
  expect(turn.files).toEqual([
    { path: "a", change: "modified" },
    { path: "new", change: "added" },
    { path: "old", change: "deleted" },
    { path: "s", change: "modified", mode: "644 -> 600" },
  ]);
  expect((await p.pith([])).stdout).toMatch(
    /\n1 +claude-code +sation-1 +[\d-]+ [\d:]+ +\d+ s +4 +- +use TOKEN=\*\*\*\n$/,
  );
  expect(everything(p.store())).not.toMatch(/abc123|private/);
  expect((await p.pith(["show"])).stdout).toMatch(/s: mode 644 -> 600\n.*\n-9\n.*rename from old/s);
  await p.sh("pith turns show 1 | git apply -R");
  expect(p.read("a")).toEndWith("9\n");
});

test("prompts can be turned off, but not by a project", async () => {
  const p = await createProject(`mkdir .pith; echo '{"turns": {"prompts": false}}' >.pith/settings.json`);
  await p.turn("true", { prompt: "kept" });
  await p.turn("true", { prompt: "dropped" }, { PITH_TURNS_PROMPTS: "0" });
  expect((await p.json()).map(({ prompt }) => prompt)).toEqual(["kept", undefined]);
});

test("tokens are those of the rows that the turn added, however late, and each request once", async () => {
  const p = await createProject();
  const row = (id, tokens) =>
    `${JSON.stringify({ message: { id, usage: { input_tokens: tokens, output_tokens: 1 } } })}\n`;
  const transcript_path = p.sandbox.write("transcript.jsonl", row("earlier", 5000));
  for (const rows of [row("a", 1) + row("a", 10) + row("b", 20), row("c", 300)]) {
    await p.send("turn-start", { transcript_path });
    await p.send("turn-end", { transcript_path });
    appendFileSync(transcript_path, rows);
  }
  await p.pith(["off"]);
  appendFileSync(transcript_path, row("unrecorded", 5000));
  expect((await p.json()).map(({ tokens }) => tokens)).toEqual([
    { input: 30, output: 2 },
    { input: 300, output: 1 },
  ]);
});

test("the repository is neither written nor run, whatever its settings and the hook's environment say", async () => {
  const p = await createProject(
    `echo a >a; git add a; ${COMMIT}; echo '*.log' >.gitignore; echo l >a.log
     printf '#!/bin/sh\ntouch %s/ran; cat\n' $PWD/.. >../spy; chmod +x ../spy; spy=$PWD/../spy
     echo '* filter=spy diff=spy' | tee .gitattributes .git/info/attributes
     for hook in post-index-change reference-transaction pre-auto-gc; do cp $spy .git/hooks/$hook; done
     for scope in --local --global; do
       for key in filter.spy.{clean,smudge} diff.spy.textconv diff.external core.{fsmonitor,pager}; do
         git config $scope $key $spy
       done
       git config $scope core.hooksPath $PWD/.git/hooks; git config $scope core.splitIndex true
     done`,
    { on: false },
  );
  const git = `${p.cwd}/.git`;
  const env = {
    ...{ GIT_DIR: git, GIT_INDEX_FILE: `${git}/index`, GIT_OBJECT_DIRECTORY: `${git}/objects`, GIT_COMMON_DIR: git },
    ...{
      GIT_WORK_TREE: p.sandbox.home,
      GIT_TRACE: `${git}/trace`,
      GIT_LITERAL_PATHSPECS: "1",
      GIT_DEFAULT_HASH: "sha256",
    },
    GIT_CONFIG_PARAMETERS: `'core.fsmonitor=${p.sandbox.root}/spy'`,
  };
  const before = readTreeState(git);
  await p.pith(["on"], { env });
  await p.turn("echo b >a; echo c >c; echo l >b.log", {}, env);
  expect((await p.pith(["show"], { env })).stdout).toContain("-a\n+b\n");
  await p.pith(["undo", "--yes"], { env });
  expect(p.read("a")).toBe("a\n");
  expect(readTreeState(git)).toEqual(before);
  expect(existsSync(`${p.sandbox.root}/ran`)).toBe(false);
  expect(statSync(p.store()).mode & 0o777).toBe(0o700);
});

test.each([
  ["a main", ".", "true"],
  ["a linked", "linked", "git worktree add -q linked; cd linked"],
])("a sparse index in %s worktree is read without a write to the repository", async (_, directory, enter) => {
  const p = await createProject(
    `mkdir in out; echo a >in/a.log; echo b >out/b; git add .; ${COMMIT}; ${enter}; echo '*.log' >.gitignore
     git sparse-checkout set --sparse-index in; echo staged >in/new; git add in/new`,
    { on: false, directory: directory },
  );
  const before = readTreeState(`${p.sandbox.cwd}/.git`);
  await p.pith(["on"]);
  await p.turn("echo A >in/a.log; echo l >l.log");
  expect(await p.paths()).toEqual([["in/a.log"]]);
  expect(readTreeState(`${p.sandbox.cwd}/.git`)).toEqual(before);
});

test("a work tree with an odd name is not taken for the one around it", async () => {
  const { sandbox, payload } = await createProject("", { on: false });
  const cwd = `${sandbox.cwd}/a\\b:"c`;
  const sh = async (script) => (await sandbox.sh(script, { cwd })).stdout;
  await sandbox.run(["git", "init", "-q", cwd]);
  await sh(`echo a | tee .gitignore >a; mkdir d; echo f >d/f; git add -f .; ${COMMIT}`);
  await sh("git sparse-checkout set --sparse-index other");
  expect(JSON.parse(await sh("pith turns on --format json")).root).toBe(cwd);
  await sandbox.run(HOOK, { stdin: payload("turn-start", { cwd }) });
  expect(await sh("echo b >a; pith turns undo --yes >/dev/null; cat a")).toBe("a\n");
});

test("names that git refuses are listed, and a repeated end does not take them for news", async () => {
  const p = await createProject();
  await p.turn("mkdir -p d/.GIT; echo a >d/.GIT/f; ln -s x .gitmodules");
  await p.send("turn-end");
  const refused = (path) => ({ path, change: "added", notStored: "name that git refuses" });
  expect((await p.json()).map(({ files }) => files)).toEqual([[refused(".gitmodules"), refused("d/.GIT")]]);
});

test.skipIf(process.getuid() === 0)(
  "the files of a directory that cannot be entered are not shown as deleted",
  async () => {
    const p = await createProject("mkdir d; echo a >d/a");
    await p.turn("chmod 000 d");
    const [{ files }] = await p.json();
    await p.sh("chmod 755 d");
    expect(files.filter(({ notStored }) => notStored !== "unreadable")).toEqual([]);
  },
);

test("every kind of ignore rule applies, from the moment that it is written", async () => {
  const p = await createProject("echo public >later");
  await p.turn(
    `mkdir -p ~/.config/git d/e venv; echo xdg >~/.config/git/ignore; echo info >>.git/info/exclude
     printf 'e/*\n!e/kept\n' >d/.gitignore; echo '*' >venv/.gitignore; echo ok >d/e/kept
     for f in xdg info d/e/f venv/f; do echo hidden >$f; done`,
  );
  await p.sh("git config --global core.excludesFile '~/rules'; printf 'xdg\nlater\n' >~/rules");
  await p.turn("echo hidden >later");
  expect((await p.paths())[0]).toEqual(["d/.gitignore", "d/e/kept"]);
  expect([await p.stored("public"), await p.stored("hidden")]).toEqual([true, false]);
});

test("large files, secrets, nested repositories and pipes are listed, and not stored", async () => {
  const setup = "echo hidden >.env; yes hidden | head -c 11000000 >big; git init -q sub; echo hidden >sub/f; echo a >a";
  const p = await createProject(setup, { on: false });
  const on = await p.pith(["on"]);
  expect(on.stdout).toContain("  .env (secret-looking name)\n  big (too large)\n  sub (nested repository)\n");
  expect(on.stderr).toContain("1 of 1 file");
  await p.turn("echo hidden too >>.env; rm big a; mkfifo a");
  expect((await p.json())[0].files).toEqual([
    { path: ".env", change: "modified", notStored: "secret-looking name" },
    { path: "a", change: "modified", notStored: "special file" },
    { path: "big", change: "deleted", notStored: "too large" },
  ]);
  expect(await p.stored("hidden")).toBe(false);
});

test("a turn that ends in a submodule, or in a directory that it removed, is still closed", async () => {
  const p = await createProject("git init -q sub");
  for (const cwd of [`${p.cwd}/sub`, `${p.cwd}/gone/away`]) {
    await p.send("turn-start");
    await p.sh("echo more >>a");
    await p.send("turn-end", { cwd });
  }
  await p.turn("true", { session: "only in the submodule", cwd: `${p.cwd}/sub` });
  expect((await p.json()).map(({ status, files }) => `${status} ${files.length}`)).toEqual(["ended 1", "ended 1"]);
});

test("hooks that run at once record each change once, and flag the overlap", async () => {
  const p = await createProject();
  const sessions = ["a", "b", "c", "d", "e"];
  const env = { PITH_TURNS_DEADLINE_MS: "60000" };
  await Promise.all(sessions.map((session) => p.send("turn-start", { session }, env)));
  await Promise.all(
    sessions.map(async (session) => {
      await p.sh(`echo x >../${session}; cp -p ../${session} ../t${session}; mv ../t${session} ${session}`);
      await p.send("turn-end", { session }, env);
    }),
  );
  expect((await p.paths()).flat().sort()).toEqual(sessions);
  expect((await p.json()).map(({ overlaps }) => overlaps.length)).toEqual([4, 4, 4, 4, 4]);
  expect((await p.pith([])).stdout).toContain("[overlaps 2, 3, 4, 5]");
});

test("where turns are off, git is not started and nothing is recorded", async () => {
  const p = await createProject("", { on: false });
  p.sandbox.write("bin/git", `#!/bin/sh\n: >${p.sandbox.root}/ran\n`, { mode: 0o755 });
  const env = { PATH: `${p.sandbox.root}/bin` };
  await p.turn("echo a >a", {}, env);
  await p.pith(["on"]);
  await p.send("turn-start");
  await p.sh("echo b >b");
  await p.pith(["off"]);
  await p.turn("echo c >c", {}, env);
  expect(existsSync(`${p.sandbox.root}/ran`)).toBe(false);
  await p.pith(["on"]);
  await p.turn("echo d >d");
  expect(await p.paths()).toEqual([["b"], ["d"]]);
});

test("clear removes what was recorded, and after off it leaves nothing", async () => {
  const p = await createProject("echo hidden >a");
  await p.turn("echo b >a");
  await p.pith(["clear"]);
  expect(await p.stored("hidden")).toBe(false);
  await p.turn("echo c >c");
  expect(await p.paths()).toEqual([["c"]]);
  await p.sh("pith turns off; pith turns clear");
  expect(readdirSync(`${p.sandbox.home}/.local/state/pith/turns`)).toEqual([]);
});

test("turns past their age go, with their contents and with stores that nobody uses", async () => {
  const p = await createProject("echo ancient >a");
  await p.turn("echo b >a");
  const longAgo = (file, key) =>
    writeFileSync(file, readFileSync(file, "utf8").replace(new RegExp(`"${key}":\\d+`), `"${key}":1`));
  longAgo(`${p.store()}/turns/1.json`, "closed");
  longAgo(`${p.store()}/state.json`, "tidied");
  const store = p.store();
  await p.sh(`mkdir ${store}-off; touch -t 202001010000 ${store}-off`);
  await p.turn("echo c >a");
  expect([existsSync(`${store}-off`), await p.stored("ancient")]).toEqual([false, false]);
  expect((await p.json()).map(({ number }) => number)).toEqual([2]);
  await p.undo();
  expect(p.read("a")).toBe("b\n");
});

test("the oldest turns go when the store outgrows its size", async () => {
  const p = await createProject();
  const env = { PITH_TURNS_KEEP_BYTES: "1000000" };
  for (let turn = 0; turn < 8; turn++) await p.turn("head -c 250000 /dev/urandom >a", {}, env);
  expect((await p.json()).map(({ number }) => number)).toEqual([7, 8]);
  expect(parseInt((await p.sh(`du -sk ${p.store()}`)).stdout, 10)).toBeLessThan(1000);
  await p.undo("8");
  await p.undo("7");
});

test.each([
  ["outside a work tree", "cd ~; pith turns on", "is not in a git work tree"],
  ["the home directory", "cd ~; git init -q; mkdir d; cd d; pith turns on", "holds your home directory"],
  ["a state directory inside", "XDG_STATE_HOME=$PWD/state pith turns on", "holds pith's own state directory"],
  ["too many bytes", "seq 999 >a; PITH_TURNS_KEEP_BYTES=99 pith turns on", "raise turns.keepBytes"],
  ["a broken repository", "rm .git/HEAD; pith turns on", "is not in a git work tree"],
  ["no git", "p=$(command -v pith); PATH=/nowhere $p turns on", "need git"],
  ["show while off", "pith turns show", "`pith turns on` starts"],
  ["show before any turn", "pith turns on; pith turns show", "no turns are recorded yet"],
  ["a word for a number", "pith turns undo last", '"last" is not a turn\'s number'],
  ["two numbers", "pith turns undo 1 2", 'unexpected "2"'],
  [
    "a store of another version",
    `pith turns on; echo '{"version":2}' >$(echo ~/.local/state/pith/turns/*/state.json); pith turns`,
    "another version",
  ],
])("a clear error for %s", async (_, script, message) => {
  const { sandbox } = await createProject("", { on: false });
  const run = await sandbox.sh(script);
  expect(run.exitCode).toBe(1);
  expect(run.stderr.trim().split("\n").at(-1)).toStartWith("pith: ");
  expect(run.stderr).toContain(message);
});
