import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defu } from "defu";
import { createSandbox, PITH } from "../../support/pith.ts";
import { linkNode } from "../../support/tools.ts";
import { installHost } from "./install.ts";
import { serveIsolated } from "./isolate.ts";
import { createScriptedModel } from "./model.ts";

export { USAGE } from "./protocols.ts";

// The steps of a script. A driver's `tools` turn the first four into its host's own calls. Paths are absolute.
export const shell = (command, extra = {}) => ({ kind: "shell", command, extra });
export const edit = (path, from, to) => ({ kind: "edit", path, from, to });
export const write = (path, content) => ({ kind: "write", path, content });
export const patch = (text) => ({ kind: "patch", text });
export const tool = (name, input) => ({ kind: "tool", name, input });
/** Ends a turn, or a subagent's work. */
export const say = (text) => ({ kind: "say", text });

const DEADLINE_MS = 240_000;

/** Every driver, by host name. */
export const DRIVERS = Object.fromEntries(
  Object.values(import.meta.glob("../drivers/*.ts", { eager: true })).map(({ default: driver }) => [
    driver.name,
    driver,
  ]),
);

/** A `sandbox()` in which one real host can be run. With `binary`, pith is a copy at that path under the root. */
export function createHostSandbox(driver, { binary } = {}) {
  const sandbox = createSandbox();
  const pithPath = binary ? join(sandbox.root, binary) : PITH;
  if (binary) {
    mkdirSync(dirname(pithPath), { recursive: true });
    copyFileSync(PITH, pithPath);
  }
  sandbox.env.PATH = `${dirname(pithPath)}:${linkNode(join(sandbox.root, "node"))}:/usr/bin:/bin`;
  sandbox.env.SHELL = "/bin/bash";
  const pith = (args, options) => sandbox.run([pithPath, ...args], options);

  async function install(...flags) {
    const { exitCode, stdout, stderr } = await pith(["install", driver.name, ...flags]);
    if (exitCode !== 0) throw new Error(`pith install ${driver.name} failed:\n${stdout}${stderr}`);
    return stdout + stderr;
  }

  /** Adds to a JSON file under the root, and keeps what is in it, such as pith's hooks. */
  function mergeConfig(path, value) {
    const file = join(sandbox.root, path);
    sandbox.write(
      path,
      JSON.stringify(defu(value, existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}), null, 2),
    );
  }

  /** Runs the host once on the steps: a list, or an object whose keys then name the results. */
  async function driveHost(steps, options = {}) {
    const modules = await installHost(driver);
    const model = createScriptedModel(
      Object.values(steps),
      (step) => toCall(driver, step, options),
      options.modelOptions,
    );
    const server = serveIsolated(model.fetch, sandbox.root);
    try {
      const context = {
        ...sandbox,
        merge: mergeConfig,
        modules,
        url: server.url,
        prompt: "go",
        deny: [],
        args: [],
        ...options,
      };
      const started = await driver.start(context);
      const env = { ...sandbox.env, ...started.env, ...options.env };
      const ended = await runToEnd(server.wrap(started.argv, env), env, options.cwd ?? sandbox.cwd, sandbox.root);
      if (model.errors.length > 0) throw model.errors[0];
      if (model.requests.length === 0) throw new Error(`${driver.name} never called the model:\n${ended.output}`);
      const results = model.results.map((result) => (result && driver.decodeResult?.(result)) ?? result);
      const named = Object.fromEntries(Object.keys(steps).map((key, index) => [key, results[index]]));
      return { ...ended, results: Array.isArray(steps) ? results : named, requests: model.requests, model };
    } finally {
      await server.stop();
    }
  }

  return { ...sandbox, binary: pithPath, pith, install, merge: mergeConfig, drive: driveHost };
}

function toCall(driver, step, options) {
  if (step.kind === "tool" || step.kind === "say") return step;
  if (!driver.tools[step.kind]) throw new Error(`${driver.name} has no ${step.kind} tool`);
  return driver.tools[step.kind](step, options);
}

/** The output goes to a file: a pipe would stay open for as long as anything that the host left running. */
async function runToEnd(argv, env, cwd, directory) {
  const log = join(directory, "host.log");
  writeFileSync(log, "");
  const child = Bun.spawn(["/bin/sh", "-c", 'exec "$@" >>"$0" 2>&1', log, ...argv], { cwd, env, detached: true });
  const killGroup = () => Bun.spawnSync(["/bin/sh", "-c", `kill -KILL -${child.pid}`]);
  const deadline = setTimeout(killGroup, DEADLINE_MS);
  const exitCode = await child.exited;
  clearTimeout(deadline);
  killGroup();
  return { exitCode, output: readFileSync(log, "utf8") };
}
