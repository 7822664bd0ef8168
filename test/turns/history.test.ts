import { describe, expect, test } from "bun:test";
import { COMMIT, createProject } from "./project.ts";

const listFiles = async (p) => (await p.sh("echo *")).stdout.trim();

describe("undo keeps the files that a turn added, if unstored data is gone", () => {
  const IGNORE = "printf 'data\\n*.csv\\n' >.gitignore";
  test.each([
    ["a large file", "yes | head -c 15000000 >data.csv", "gzip data.csv", "data.csv (too large) was removed"],
    ["an ignored file", `${IGNORE}; seq 9 >data.csv`, "gzip data.csv", "data.csv (ignored) was removed"],
    ["an emptied file", `${IGNORE}; seq 9 >data.csv`, "gzip -k data.csv; : >data.csv", "was truncated"],
    ["a truncated secret", "seq 9 >.env", "gzip <.env >data.csv.gz; echo >.env", "was truncated"],
    [
      "a file deep in an ignored directory",
      `${IGNORE}; mkdir -p data/raw; seq 9 >data/raw/a`,
      "gzip <data/raw/a >data.csv.gz; rm data/raw/a",
      "may have been removed from data/raw",
    ],
    ["a nested repository", "git init -q sub", "tar czf data.csv.gz sub; rm -rf sub", "sub (nested repository)"],
  ])("%s", async (_, setup, change, reason) => {
    const p = await createProject(`echo old >a; ${setup}`);
    await p.turn(`echo new >a; ${change}`);
    const { stdout } = await p.undo();
    expect(stdout).toContain("leave    data.csv.gz (may be the only copy: ");
    expect(stdout).toContain(reason);
    expect(p.read("a")).toBe("old\n");
    await p.pith(["rewind", "1", "--yes"]);
    expect(await listFiles(p)).toContain("data.csv.gz");
    await p.undo("1", "--all");
    expect(await listFiles(p)).not.toContain("data.csv.gz");
  });

  test("but not for caches, build output, or an ignored file that grew", async () => {
    const p = await createProject(
      "printf '__pycache__\\ndist\\n*.swp\\n*.log\\n' >.gitignore; mkdir __pycache__ dist; : >.a.swp; echo 1 >a.log",
    );
    await p.turn("echo n >new; : >__pycache__/a; : >dist/a; rm .a.swp; echo 2 >>a.log");
    expect(await p.json("undo", "--dry-run")).toMatchObject({ remove: ["new"], left: [] });
  });
});

test("undo steps back through the turns that changed something, and redo steps forward", async () => {
  const p = await createProject("echo 0 >a");
  for (const script of ["echo 1 >a", "true", "echo 2 >a", "true"]) await p.turn(script);
  const contents = [];
  for (const command of ["undo", "undo", "undo", "redo", "undo", "redo", "redo", "redo"]) {
    const { stderr } = await p.pith([command, "--yes"]);
    contents.push(stderr || p.read("a"));
  }
  expect(contents.join("")).toBe(
    "1\n0\npith: no turn is left to undo\n1\n0\n1\n2\npith: no undo or rewind is left to redo\n",
  );
  await p.undo();
  expect((await p.pith([])).stdout).toMatch(/\n3 .*\[undone\] go\n.*redo \(undo of turn 6\)\n/s);
});

test("a turn with nothing restorable stops a bare undo, until an earlier turn is undone by number", async () => {
  const p = await createProject("echo 0 >a; echo 0 >.env");
  for (const script of ["echo 1 >a", "echo 2 >a", "echo 1 >>.env"]) await p.turn(script);
  expect((await p.undo()).stdout).toEndWith("There is nothing to undo.\n`pith turns undo 2` undoes the turn before.\n");
  expect(p.read("a")).toBe("2\n");
  await p.undo("2");
  await p.undo();
  expect(p.read("a")).toBe("0\n");
});

describe("rewind", () => {
  async function createHistory(userEdit) {
    const p = await createProject("seq 9 >a");
    await p.turn("echo 1 >first");
    const before = p.state();
    await p.turn("sed -i.bak 1s/1/one/ a; rm a.bak; mkdir d e; echo 2 | tee d/second e/f");
    await p.sh(userEdit);
    await p.turn("echo ten >>a; mv d/second d/third; rm first e/f");
    return { p, before, rewind: (...flags) => p.pith(["rewind", "2", "--yes", ...flags]) };
  }

  test("is one step, which redo reverses and from which undo continues", async () => {
    const { p, before, rewind } = await createHistory("true");
    // An empty directory is not recorded, so redo does not create it.
    const { e: _, ...after } = p.state();
    await rewind();
    expect(p.state()).toEqual(before);
    expect((await p.json()).map(({ undone }) => undone)).toEqual([false, true, true, false]);
    await p.redo();
    expect(p.state()).toEqual(after);
    await rewind();
    await p.undo();
    expect(await listFiles(p)).toBe("a");
  });

  test("keeps the user's edits between turns, unless --all is given", async () => {
    const { p, before, rewind } = await createHistory("sed -i.bak 5s/5/mine/ a; mv a.bak mine");
    expect((await rewind()).stdout).toContain("leave    mine (changed outside these turns)");
    expect([await listFiles(p), p.read("a")]).toEqual(["a first mine", "1\n2\n3\n4\nmine\n6\n7\n8\n9\n"]);
    await rewind("--all");
    expect(p.state()).toEqual(before);
  });

  test("changes nothing if an edit of the user's conflicts", async () => {
    const { p, rewind } = await createHistory("echo mine >a");
    const after = p.state();
    expect(await rewind()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("rewind 2 --all") });
    expect(p.state()).toEqual(after);
  });
});

describe("an older turn is undone by a three-way merge", () => {
  test("that keeps later turns, unrecorded edits, line ends and modes, and that redo reverses", async () => {
    const p = await createProject(String.raw`printf '%s\r\n' a b c d e f $'\xe9' >f`);
    await p.turn("perl -pi -e 's/a/agent/' f");
    await p.turn("perl -pi -e 's/d/later/' f");
    await p.sh("printf mine >>f; chmod 600 f");
    const before = p.state();
    expect((await p.undo("1")).stdout).toContain("  merge    f\n");
    expect(p.state().f).toBe("100600 a\r\nb\r\nc\r\nlater\r\ne\r\nf\r\n\xe9\r\nmine");
    expect((await p.undo("1")).stdout).toContain("There is nothing to undo.");
    await p.redo();
    expect(p.state()).toEqual(before);
  });

  test.each([
    ["the same line", "seq 9 >f", (number) => `perl -pi -e 's/5/5${number}/' f`],
    ["a binary file", "(printf '\\0'; seq 9) >f", (number) => `perl -pi -e 's/${number * 2}/x/' f`],
  ])("and a conflict in %s changes nothing and names the turns", async (_, setup, buildEdit) => {
    const p = await createProject(setup);
    for (const script of [`${buildEdit(1)}; echo n >n`, "echo x >other", buildEdit(3), buildEdit(4)])
      await p.turn(script);
    const before = p.state();
    const run = await p.pith(["undo", "1", "--yes"]);
    expect(run).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("f has changed since (turns 3, 4)") });
    expect(p.state()).toEqual(before);
    await p.undo();
    expect((await p.pith(["undo", "1", "--yes"])).stdout).toContain("f has changed since (turn 3)\n");
  });

  test("that follows no symlink out of the work tree", async () => {
    const p = await createProject();
    await p.turn("mkdir new; echo n >new/n; echo a >a");
    await p.sh("mv new ../out; ln -s ../out new");
    await p.undo();
    expect([await listFiles(p), p.read("../out/n")]).toEqual(["new", "n\n"]);
  });
});

test("paths limit undo, show and log, relative to the working directory", async () => {
  const p = await createProject("mkdir d d2; echo 0 | tee a d/é d/7 d2/c");
  await p.turn("echo 1 | tee a d/é d/7 d2/c; ln -s a link");
  await p.turn("echo 2 >d2/c");
  const logNumbers = async (...paths) => (await p.json("log", ...paths)).map(({ number }) => number);
  expect([await logNumbers("d"), await logNumbers("d2/c"), await logNumbers("."), await logNumbers("x")]).toEqual([
    [1],
    [1, 2],
    [1, 2],
    [],
  ]);
  expect((await p.pith(["show", "1", "--stat", "--", "d/"])).stdout).toEndWith(
    " d/7 | 2 +-\n d/é | 2 +-\n 2 files changed, 2 insertions(+), 2 deletions(-)\n",
  );
  await p.sh("cd d; pith turns undo --yes -- 7; pith turns undo 1 --yes -- é ../link");
  expect([await listFiles(p), ...["a", "d/é", "d/7", "d2/c"].map(p.read)]).toEqual([
    "a d d2",
    "1\n",
    "0\n",
    "0\n",
    "2\n",
  ]);
  for (const [paths, message] of [
    [["x"], "turn 1 changed none of these paths"],
    [["../x"], "is outside the work tree"],
    [[], "expected a path"],
    [[""], "expected a path"],
  ])
    expect((await p.pith(["undo", "1", "--yes", "--", ...paths])).stderr).toContain(message);
  await p.undo();
  await p.undo();
  expect(["a", "d2/c"].map(p.read)).toEqual(["0\n", "0\n"]);
});

test("a turn lists the commits that were made during it, and not those that it checked out", async () => {
  const p = await createProject();
  await p.turn(`echo a >a; git add a; ${COMMIT}1; ${COMMIT}2 --allow-empty`);
  await p.sh(`git checkout -qb old; GIT_COMMITTER_DATE=2020-01-01T00:00 ${COMMIT}3 --allow-empty; git checkout -q -`);
  await p.turn("git merge -q old");
  const turns = await p.json();
  expect(turns.map(({ commits }) => commits.map(({ subject }) => subject))).toEqual([["c1", "c2"], []]);
  expect(`${turns[0].commits[1].id}\n`).toBe((await p.sh("git rev-parse HEAD^")).stdout);
  expect((await p.pith([])).stdout).toContain("[2 commits] go");
  expect((await p.pith(["show", "1"])).stdout).toMatch(/\nCommit \w{10} c1\n/);
});

test.each([
  ["a corrupt object", "chmod -R u+w git; for f in git/objects/*/*; do echo x >$f; done"],
  ["no git directory", "rm -rf git"],
  ["a corrupt index", "for f in index-*; do echo x >$f; done"],
  ["no index", "rm index-*"],
  ["a corrupt tree id", "printf %040d 1 >snapshots/1.tree"],
  ["a truncated state", "echo { >state.json"],
  ["a state without fields", `echo '{"version":1,"content":{}}' >state.json`],
  ["a turn without fields", "echo null >turns/1.json"],
  ["no directories", "rm -r turns missed scratch"],
])("a store with %s names the command that resets it, and can be switched off", async (_, damage) => {
  const p = await createProject("echo 0 >a");
  await p.turn("echo 1 >a");
  await p.send("turn-start");
  await p.sh(`pith turns; echo 2 >a; cd ${p.store()}; ${damage}`);
  for (const command of [["list"], ["undo", "1", "--yes"]]) {
    const { exitCode, stderr } = await p.pith(command);
    expect(stderr).toMatch(/^pith: the turn store \S+ is damaged: [^\n]*`pith turns clear`[^\n]*\n$/);
    expect(exitCode).toBe(1);
  }
  expect(await p.pith(["off"])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Turns are off") });
  await p.sh(`test ! -e ${p.store()}/on; pith turns clear; pith turns on`);
  await p.turn("echo 3 >a");
  await p.undo();
  expect(p.read("a")).toBe("2\n");
});

test.each(["seq 999 >lock", "rm lock; mkdir lock"])("a damaged lock is repaired: %s", async (damage) => {
  const p = await createProject("echo 0 >a");
  await p.sh(`cd ${p.store()}; ${damage}`);
  await p.turn("echo 1 >a");
  await p.undo();
  expect(p.read("a")).toBe("0\n");
});
