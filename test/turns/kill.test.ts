import { expect, test } from "bun:test";
import { watch } from "node:fs";
import { PITH } from "../support/pith.ts";
import { createProject, HOOK } from "./project.ts";

/** A `git` that runs `action` in place of its Nth call. Each call lies between two of pith's own steps. */
function gitThat(p, call, action) {
  const calls = p.sandbox.write("calls", "");
  const script = `#!/bin/sh\necho >>${calls}\n[ $(wc -l <${calls}) -ge ${call} ] && { ${action}; }\nexec ${Bun.which("git")} "$@"\n`;
  p.sandbox.write("bin/git", script, { mode: 0o755 });
  return { PATH: `${p.sandbox.root}/bin:${p.sandbox.env.PATH}` };
}

const runDoctor = async (p) => (await p.sh("pith install claude-code --with turns; pith doctor || true")).stdout;

test("a hook that is killed at any step loses no change, and shows in doctor", async () => {
  const p = await createProject("echo '*.log' >.gitignore; echo l >a.log; echo 0 >a; chmod 600 a");
  let call = 0;
  for (let isKilled = true; isKilled;) {
    const before = p.state();
    await p.send("turn-start", { prompt: `turn ${++call}` });
    await p.sh("echo more >>a; chmod 640 a; mkdir d; echo f >d/f");
    // The orphaned git goes on to do its work, as it would in life.
    const env = gitThat(p, call, "kill -9 $PPID");
    isKilled = (await p.sandbox.run(HOOK, { stdin: p.payload("turn-end"), env })).signal === "SIGKILL";
    expect((await p.paths()).at(-1)).toEqual(["a", "d/f"]);
    await p.undo();
    expect(p.state()).toEqual(before);
  }
  expect(call).toBeGreaterThan(5);
  expect(await runDoctor(p)).toMatch(/turns missed \d+ events, last claude-code's turn-end at .*: it was killed/);
});

test("a first snapshot that is killed leaves turns off, and the next one works", async () => {
  const p = await createProject("echo a >a", { on: false });
  let call = 0;
  while ((await p.pith(["on"], { env: gitThat(p, ++call, "kill -9 $PPID") })).signal) {
    expect((await p.pith([])).stdout).toContain("Turns are off");
  }
  expect(call).toBeGreaterThan(4);
  await p.turn("echo b >a");
  await p.undo();
  expect(p.read("a")).toBe("a\n");
});

test("a hook gives up at its deadline, doctor says so until `turns on`, and the change is kept", async () => {
  const p = await createProject("echo a >a");
  await p.send("turn-start");
  await p.sh("echo b >a");
  await p.send("turn-end", {}, { ...gitThat(p, 1, "exec sleep 600"), PITH_TURNS_DEADLINE_MS: "300" });
  expect(await runDoctor(p)).toMatch(/turns missed 1 event.*longer than turns.deadlineMs/);
  expect((await p.pith([])).stderr).toContain("turns missed 1 event");
  await p.pith(["on"]);
  expect(await runDoctor(p)).not.toContain("missed");
  expect(await p.paths()).toEqual([["a"]]);
});

test.each([
  ["never runs", "exit 1"],
  ["is killed, and leaves its lock", ': >"$GIT_INDEX_FILE.lock"; exit 1'],
  [
    "runs after later turns",
    'touch $HOME/late.$$; while [ -d $HOME/held ]; do sleep 0.05; done; "$git" "$@"; rm $HOME/late.$$; exit',
  ],
])("turns can be undone when the write-tree that outlives a hook %s", async (_, action) => {
  const p = await createProject("echo 0 >a");
  // Only that call works on a snapshot's own index. The store is its HOME.
  const script = `#!/bin/sh\ngit=${Bun.which("git")}\ncase $1:$GIT_INDEX_FILE in write-tree:*/index-*) ${action};; esac\nexec "$git" "$@"\n`;
  p.sandbox.write("bin/git", script, { mode: 0o755 });
  await p.sh(`mkdir ${p.store()}/held`);
  for (const turn of [1, 2, 3])
    await p.turn(`echo ${turn} >a`, {}, { PATH: `${p.sandbox.root}/bin:${p.sandbox.env.PATH}` });
  await p.sh(`cd ${p.store()}; rmdir held; while ls late.*; do sleep 0.05; done`);
  for (const turn of [3, 2, 1]) {
    await p.undo(String(turn));
    expect(p.read("a")).toBe(`${turn - 1}\n`);
  }
});

const SETUP =
  "mkdir d gone; for n in $(seq 20); do echo old$n >d/$n; echo x$n >gone/$n; done; chmod 600 d/7; echo s >s";
const CHANGE =
  "mkdir new; for n in $(seq 20); do echo new$n >d/$n; echo y >new/$n; done; rm -r gone s; mkdir s; : >s/f";

async function undoable() {
  const p = await createProject(SETUP);
  const before = p.state();
  await p.turn(CHANGE);
  const after = p.state();
  function expectWholeFiles() {
    const torn = Object.entries(p.state()).filter(([path, now]) => now !== before[path] && now !== after[path]);
    expect(torn.filter(([path]) => !path.endsWith(".pith-undo.tmp"))).toEqual([]);
  }
  return { p, before, after, expectWholeFiles };
}

test("an undo that is killed at any step is finished by running it again", async () => {
  const { p, before, expectWholeFiles } = await undoable();
  let call = 0;
  for (let isKilled = true; isKilled;) {
    if (call > 0) await p.turn(CHANGE);
    isKilled = (await p.pith(["undo", "--yes"], { env: gitThat(p, ++call, "kill -9 $PPID") })).signal !== null;
    expectWholeFiles();
    if (isKilled) await p.undo();
    expect(p.state()).toEqual(before);
  }
  expect(call).toBeGreaterThan(12);
});

test.each(["new", "d"])(
  "an undo that is killed while it works in %s/ can be finished, or undone",
  async (directory) => {
    for (const way of ["finish", "undo"]) {
      const { p, before, after, expectWholeFiles } = await undoable();
      // The last step never returns, so the kill comes before the undo is recorded however busy the machine is.
      const env = gitThat(p, 1, `[ ! -e ${p.cwd}/gone ] || exec sleep 5`);
      const watcher = watch(`${p.cwd}/${directory}`, () => child.kill("SIGKILL"));
      const child = Bun.spawn([PITH, "turns", "undo", "--yes"], { cwd: p.cwd, env: { ...p.sandbox.env, ...env } });
      await child.exited;
      watcher.close();
      expect(child.signalCode).toBe("SIGKILL");
      expectWholeFiles();
      await (way === "finish" ? p.undo() : p.redo());
      expect(p.state()).toEqual(way === "finish" ? before : after);
      // Both attempts are reversed as one.
      if (way === "finish") await p.redo();
      expect(p.state()).toEqual(after);
    }
  },
);
