import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { createSandbox, PITH } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { COMMIT, createProject, readTreeState } from "./project.ts";

/** APFS refuses a name that is not UTF-8. */
const acceptsLatin1Name = (await createSandbox().sh(String.raw`: >$'caf\xe9'`)).exitCode === 0;
const LATIN1_NAME = acceptsLatin1Name ? String.raw`$'caf\xe9'` : "";
const ODD_NAMES = String.raw`names=($'new\nline' ${LATIN1_NAME} -rf '*' '[a]' ':(top)x' ':!y' 'a b' 'q"\' $'t\tab' __proto__ é 'git~1')`;

describe("undo restores every byte, mode and link, and can itself be undone", () => {
  test.each([
    ["edits, additions and removals", "echo a >a; echo b >b", "echo A >a; rm b; mkdir -p x/y; echo c >x/y/c"],
    ["a rename", "mkdir d; echo a >d/a; echo b >b", "mv d e; mv b c"],
    ["binary and empty files", "head -c 70000 /dev/urandom >a; : >e", ": >a; head -c 99 /dev/urandom >e"],
    [
      "private modes",
      "mkdir -m 700 p; echo k >p/k; chmod 600 p/k; echo x >x; chmod 4750 x",
      "rm -r p; rm x; echo y >x",
    ],
    ["modes alone", "echo a >a; echo b >b; echo c >c; chmod 600 c", "chmod 600 a; chmod +x b; chmod 644 c"],
    ["a read-only file", "echo a >a; chmod 444 a", "rm -f a; echo b >a; chmod 400 a"],
    ["another umask", "umask 002; mkdir d; echo a >d/a; echo b >d/b; echo c >c; chmod +x c", "rm -r d c"],
    ["symlinks", "echo a >a; ln -s a l; ln -s $'gon\\xe9' m", "ln -sfn b l; rm m; ln -s /nowhere n"],
    ["a file that became a directory", "echo a >a", "rm a; mkdir -p a/b; echo c >a/b/c"],
    ["a directory that became a file", "mkdir -p a/b; echo c >a/b/c", "rm -r a; echo a >a"],
    ["a file that became a link", "echo a >a; echo b >b", "rm a; ln -s b a"],
    ["a directory that became a link", "mkdir a b; echo 1 >a/f; echo 2 >b/f", "rm -r a; ln -s b a"],
    ["a link that became a directory", "mkdir b; echo 2 >b/f; ln -s b a", "rm a; mkdir a; echo 1 >a/f"],
    ["everything removed", "echo a >a", "rm a"],
    ["the first file of an empty work tree", "", "echo a >a"],
    ["a same-second edit of the same size", "echo a >a", "echo b >a"],
    ["an edit that keeps the old time", "echo a >a; touch -t 202001010000 a", "echo b >a; touch -t 202001010000 a"],
    [
      "odd names",
      `${ODD_NAMES}; mkdir d; for n in "\${names[@]}"; do echo old >"./$n"; echo old >"d/$n"; done`,
      `${ODD_NAMES}; for n in "\${names[@]}"; do echo new >"./$n"; rm "d/$n"; mkdir "./$n.d"; echo x >"./$n.d/$n"; done`,
    ],
    [
      "line ends, ident and encodings that git would convert",
      String.raw`git config core.autocrlf true; git config --global core.autocrlf input; git config core.fileMode false
       printf '* text eol=crlf ident\n*.u working-tree-encoding=UTF-16\n' >.gitattributes
       printf 'a\r\nb\n$Id: x $\n' >a; printf '\xff\xfea\0' >b.u`,
      String.raw`printf 'c\r\n$Id: y $' >a; printf '\xff\xfeb\0' >b.u; chmod +x a`,
    ],
    [
      "tracked files that match an ignore rule",
      "printf '*.log\\nout/\\n' >.gitignore; mkdir -p out/x; echo a >a.log; echo b >out/x/b; echo c >out/c; git add -f a.log out/x/b",
      "echo A >a.log; rm out/x/b",
    ],
  ])("%s", async (_, setup, change) => {
    const p = await createProject(setup);
    const before = p.state();
    await p.turn(change);
    const after = p.state();
    expect(after).not.toEqual(before);
    await p.undo();
    expect(p.state()).toEqual(before);
    await p.redo();
    expect(p.state()).toEqual(after);
  });

  test.each([
    ["a linked worktree", "git worktree add -q inner"],
    ["a submodule", "git clone -q . ../up; git -c protocol.file.allow=always submodule -q add $PWD/../up inner"],
    ["a SHA-256 repository", "git init -q --object-format=sha256 inner; echo a >inner/a; git -C inner add a"],
  ])("in %s", async (_, make) => {
    const exclude = "f=$(git -C inner rev-parse --path-format=absolute --git-path info/exclude); echo '*.tmp' >>$f";
    const p = await createProject(`echo a >a; git add a; ${COMMIT}; ${make}; ${exclude}`, { directory: "inner" });
    const before = readTreeState(p.sandbox.cwd);
    await p.turn("echo b >a; echo c >c.tmp");
    expect(await p.paths()).toEqual([["a"]]);
    await p.undo();
    await p.sh("rm c.tmp");
    expect(readTreeState(p.sandbox.cwd)).toEqual(before);
  });
});

test.each([
  ["ignored", "echo d/f >.gitignore", {}],
  ["ignored and touched", "echo d >.gitignore; chmod 644 d/f d/new; echo hidden >d/other", {}],
  ["over the size limit", "true", { PITH_TURNS_MAX_FILE_BYTES: "2" }],
])("an undo can be undone although its files have since become %s", async (_, meddle, env) => {
  const p = await createProject("mkdir d; echo old >d/f; echo old >d/gone");
  await p.turn("echo work >d/f; echo work >d/new; rm d/gone");
  await p.turn(meddle);
  const after = p.state();
  await p.pith(["undo", "1", "--yes"], { env });
  expect(p.read("d/f")).toBe("old\n");
  await p.pith(["redo", "--yes"], { env });
  expect(p.state()).toEqual(after);
  expect(await p.stored("hidden")).toBe(false);
});

test("an undo that brings back an ignored file can be undone", async () => {
  const p = await createProject("echo a >.gitignore; echo a >a; git add -f a");
  await p.turn("git rm -qf a");
  await p.undo();
  expect(p.read("a")).toBe("a\n");
  await p.redo();
  expect(existsSync(`${p.cwd}/a`)).toBe(false);
});

test("any run of turns can be rewound, redone, and undone back to the start", async () => {
  const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const actions = [
    (a, b) => `echo ${b} >>${a}`,
    (a, b) => `rm -rf ${a}; echo ${b} >${a}`,
    (a, b) => `rm -rf ${a}; mkdir -p ${a}/${b} && echo x >${a}/${b}/a`,
    (a) => `rm -rf ${a}`,
    (a, b) => `rm -rf ${a}; ln -s nowhere/${b} ${a}`,
    (a, b) => `mv ${a} ${b}`,
    (a) => `[ -f ${a} ] && chmod 700 ${a}`,
    (a) => `[ -f ${a} ] && chmod 640 ${a}`,
  ];
  const action = fc.tuple(fc.constantFrom(...actions), path, path).map(([make, a, b]) => `(${make(a, b)}) || true`);
  const script = fc.array(action, { minLength: 2, maxLength: 6 }).map((steps) => steps.join("\n"));
  // As in git, an empty directory is no change.
  const files = (p) => Object.fromEntries(Object.entries(p.state()).filter(([, entry]) => !entry.startsWith("40")));
  await fc.assert(
    fc.asyncProperty(fc.array(script, { minLength: 3, maxLength: 3 }), async (scripts) => {
      const p = await createProject("mkdir -p a/a b; echo 1 >a/a/a; echo 2 >a/b; echo 3 >b/a");
      const states = [];
      for (const change of scripts) {
        states.push(files(p));
        await p.turn(change);
      }
      const finalState = files(p);
      await p.pith(["rewind", "1", "--yes"]);
      expect(files(p)).toEqual(states[0]);
      await p.pith(["redo", "--yes"]);
      expect(files(p)).toEqual(finalState);
      while (states.length > 0) {
        await p.undo(String(states.length));
        expect(files(p)).toEqual(states.pop());
      }
    }),
    getPropertyOptions(10),
  );
});

test("the user's edits and other turns stay, and so does a directory that was empty before", async () => {
  const p = await createProject("echo a >a; echo b >b; mkdir empty");
  await p.sh("echo mine >>a");
  await p.turn("echo agent >>a; echo x >empty/x");
  await p.sh("echo mine >>b");
  await p.turn("echo c >c");
  await p.undo("1");
  expect([p.read("a"), p.read("b"), p.read("c")]).toEqual(["a\nmine\n", "b\nmine\n", "c\n"]);
  expect(Object.keys(p.state()).filter((path) => path.startsWith("empty"))).toEqual(["empty"]);
});

describe("undo refuses, and changes nothing", () => {
  test.each([
    ["an edit", "echo mine >a", "a has changed since"],
    ["an edit that hides its time", "cp -p a ../t; echo B >a; touch -r ../t a", "a has changed since"],
    ["a new mode of an added file", "chmod 600 new/n", "new/n has changed since"],
    ["a removal", "rm a", "a has changed since"],
    ["a file made again", "mkdir d; echo mine >d/f", "d/f has changed since"],
    ["a parent that now links outside", "mkdir ../out; ln -s ../out d", "d is in the way"],
    ["a directory of ignored files in a file's place", "mkdir -p d/f; echo mine >d/f/x.log", "d/f/x.log is in the way"],
  ])("after %s", async (_, meddle, message) => {
    const p = await createProject("echo '*.log' >.gitignore; echo a >a; echo z >z; mkdir d; echo f >d/f");
    await p.turn("echo A >a; echo Z >z; rm -r d; mkdir new; echo n >new/n");
    await p.sh(meddle);
    const before = p.state();
    const run = await p.pith(["undo", "--yes"]);
    expect(run.stdout).toContain(message);
    expect(run).toMatchObject({ exitCode: 1, stderr: "pith: turn 1 cannot be undone; nothing was changed\n" });
    expect(p.state()).toEqual(before);
    expect(existsSync(`${p.sandbox.root}/out/f`)).toBe(false);
  });

  test("when a stored copy is damaged", async () => {
    const p = await createProject("echo a >a; echo z >z");
    await p.turn("echo A >a; echo Z >z");
    await p.sh(`id=$(echo z | git hash-object --stdin); rm -f ${p.store()}/git/objects/\${id:0:2}/\${id:2}`);
    expect((await p.pith(["undo", "--yes"])).stderr).toContain("missing or damaged");
    expect(p.read("a")).toBe("A\n");
  });

  test("when another conversation changed a file between two of the turn's changes", async () => {
    const p = await createProject("echo a >a");
    await p.send("turn-start");
    await p.sh("echo one >>a");
    await p.turn("echo two >>a", { session: "two" });
    await p.sh("echo one >>a");
    await p.send("turn-end");
    expect((await p.pith(["undo", "1", "--yes"])).stdout).toContain("a was also changed from outside");
    expect(p.read("a")).toBe("a\none\ntwo\none\n");
  });
});

describe("undo leaves alone what it did not store", () => {
  test.each([
    ["a file that grew too large", "echo a >f", "head -c 11000000 /dev/zero >f", "too large"],
    ["a large file that shrank", "head -c 11000000 /dev/zero >f", "echo small >f", "too large"],
    ["a file that is now ignored", "echo a >f", "echo f >.gitignore; echo b >f", "ignored"],
    ["a file that was ignored", "echo f >.gitignore; echo mine >f", ": >.gitignore; echo more >>f", "ignored"],
    ["a file that was added by force", "echo f >.gitignore; echo mine >f", "git add -f f", "ignored"],
    ["a secret that was moved", "echo KEY=1 >.env", "mv .env f", "moved here"],
    ["a file moved in from outside", "echo mine >../photo", "mv ../photo f", "moved here"],
  ])("%s", async (_, setup, change, reason) => {
    const p = await createProject(`echo a >other; ${setup}`);
    await p.turn(`echo b >other; ${change}`);
    const after = readFileSync(`${p.cwd}/f`);
    expect((await p.undo()).stdout).toMatch(new RegExp(`leave +f \\(.*${reason}`));
    expect(readFileSync(`${p.cwd}/f`).equals(after)).toBe(true);
    expect(p.read("other")).toBe("a\n");
  });

  test("the files of a nested repository whose .git the turn removed, and ignored files in a new directory", async () => {
    const p = await createProject("echo '*.log' >.gitignore; git init -q sub; echo mine >sub/f");
    await p.turn("rm -rf sub/.git; echo more >>sub/f; mkdir new; echo a >new/a; echo kept >new/b.log");
    await p.undo("--all");
    expect([p.read("sub/f"), p.read("new/b.log"), existsSync(`${p.cwd}/new/a`)]).toEqual([
      "mine\nmore\n",
      "kept\n",
      false,
    ]);
  });
});

test("an interrupted turn can be undone at once, and claims nothing afterwards", async () => {
  const p = await createProject("echo a >a");
  await p.send("turn-start");
  await p.sh("echo b >a");
  expect((await p.undo()).stdout).toContain("It has not ended");
  expect(p.read("a")).toBe("a\n");
  await p.sh("echo mine >mine");
  await p.turn("echo c >c");
  expect(await p.paths()).toEqual([["a"], ["a"], ["c"]]);
});

test("undo changes nothing with --dry-run, without --yes, or when the answer is no", async () => {
  const p = await createProject("echo a >a");
  await p.turn("echo b >a; echo n >n");
  expect(await p.json("undo", "--dry-run", "--yes")).toMatchObject({ restore: ["a"], remove: ["n"], conflicts: [] });
  expect(await p.pith(["undo"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--yes") });

  async function answer(key, meanwhile = "") {
    const asked = Promise.withResolvers();
    const data = (_, bytes) => Buffer.from(bytes).includes("[y/N]") && asked.resolve();
    const child = Bun.spawn([PITH, "turns", "undo"], { cwd: p.cwd, env: p.sandbox.env, terminal: { data } });
    await asked.promise;
    await p.sh(meanwhile);
    child.terminal.write(`${key}\n`);
    await child.exited;
    child.terminal.close();
    return p.read("a");
  }
  expect(await answer("n")).toBe("b\n");
  expect(await answer("y", "echo mine >n")).toBe("b\n");
  await p.sh("echo n >n");
  expect(await answer("y")).toBe("a\n");
});
