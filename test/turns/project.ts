import { expect } from "bun:test";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, PITH } from "../support/pith.ts";

const EVENTS = {
  "session-start": "SessionStart",
  "session-end": "SessionEnd",
  "turn-start": "UserPromptSubmit",
  "turn-end": "Stop",
  "pre-tool": "PreToolUse",
};

export const COMMIT = "git -c user.name=t -c user.email=t@example.com commit -q -m c";
export const HOOK = [PITH, "hook", "claude-code", "--with", "turns"];

/** A git work tree that `setup` fills, with turns on. */
export async function createProject(setup = "", { on = true, directory = "." } = {}) {
  const sandbox = createSandbox();
  const cwd = join(sandbox.cwd, directory);

  async function ok(running) {
    const run = await running;
    if (run.exitCode !== 0) throw new Error(`exit ${run.exitCode}: ${run.stdout}${run.stderr}`);
    return run;
  }
  const sh = (script) => ok(sandbox.sh(`set -e; ${script}`, { cwd }));
  const pith = (args, options) => sandbox.pith(["turns", ...args], { cwd, ...options });
  const json = async (...args) => JSON.parse((await ok(pith([...args, "--format", "json"]))).stdout);
  const payload = (type, { session = "one", ...fields } = {}) =>
    JSON.stringify({ hook_event_name: EVENTS[type], session_id: session, cwd, ...fields });

  async function send(type, fields, env) {
    const run = await sandbox.run(HOOK, { stdin: payload(type, fields), env });
    expect(run).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  }

  await ok(sandbox.sh(`set -e; git init -q; ${setup}`));
  if (on) await ok(pith(["on"]));
  const stores = join(sandbox.home, ".local/state/pith/turns");
  return {
    sandbox,
    cwd,
    sh,
    pith,
    json,
    send,
    payload,
    store: () => join(stores, readdirSync(stores)[0]),
    async turn(script, fields, env) {
      await send("turn-start", { prompt: "go", ...fields }, env);
      await sh(script);
      await send("turn-end", fields, env);
    },
    undo: (...args) => ok(pith(["undo", "--yes", ...args])),
    redo: () => ok(pith(["redo", "--yes"])),
    /** The paths that each turn changed. */
    paths: async () => (await json("--limit", "999")).map(({ files }) => files.map(({ path }) => path)),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    state: () => readTreeState(cwd),
    /** Whether any object in the store holds this text. */
    async stored(text) {
      const all = await sh(`git --git-dir ${this.store()}/git cat-file --batch-all-objects --batch`);
      return all.stdout.includes(text);
    },
  };
}

/** Every path under a directory, `.git` included, with its kind, mode and bytes. */
export function readTreeState(root, directory = "", state = {}) {
  for (const name of readdirSync(Buffer.from(`${root}/${directory}`, "latin1"), "latin1")) {
    const path = directory + name;
    const file = Buffer.from(`${root}/${path}`, "latin1");
    const stats = lstatSync(file);
    const content = stats.isFile() ? readFileSync(file, "latin1") : "";
    state[path] = `${stats.mode.toString(8)} ${stats.isSymbolicLink() ? readlinkSync(file, "latin1") : content}`;
    if (stats.isDirectory()) readTreeState(root, `${path}/`, state);
  }
  return state;
}
