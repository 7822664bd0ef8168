import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, PITH } from "../support/pith.ts";

/** A host that has every kind of file. `more` is laid over its definition. */
export const buildDemoPlugin = (more = "") => `
import { defineHost } from "pith";
export default defineHost({
  name: "demo",
  displayName: "Demo",
  detect: ({ home }) => ({ folders: [home + "/.demo"] }),
  events: ["post-tool"],
  features: ["compact", "preview", "turns"],
  compaction: { route: "after" },
  setup({ home, project, env, features, scriptsDir, hookCommand, hookArgs }) {
    const dir = (project ?? home) + "/.demo";
    const entry = [{ hooks: [{ command: hookCommand() }] }];
    const entries = { Post: entry, ...(features.includes("turns") && { Stop: entry }) };
    const compacting = [
      { kind: "own", path: scriptsDir + "/env.sh", content: "true\\n" },
      { kind: "toml", path: dir + "/config.toml", table: ["env"], values: () => ({ ENV: scriptsDir + "/env.sh" }) },
    ];
    return {
      files: [
        { kind: "hooks", path: dir + "/hooks.json", at: ["hooks"], entries, manager: env.DEMO_MANAGER },
        ...(features.includes("compact") ? compacting : []),
        { kind: "own", path: dir + "/plugins/pith.js", content: JSON.stringify(hookArgs()) },
        { kind: "paragraph", path: dir + "/NOTES.md", text: "Hello" },
      ],
      siblings: [dir + "/local.json", dir + "/plugins"],
      notes: ["Restart Demo."],
      warnings: env.DEMO_WARNING ? [env.DEMO_WARNING] : [],
    };
  },
  read: ({ cwd, output }) => ({
    type: "post-tool", session: "s", time: 1, cwd, shell: { command: "make", result: { output, exitCode: 1 } },
  }),
  reply: ({ output }) => output && { output },
  sample: (output, cwd) => ({ payload: { cwd, output } }),
  ${more}
});`;

/** A sandbox that has the demo host, and in which no real host is found. */
export function createDemoSandbox(more?) {
  const sandbox = createSandbox();
  const bin = join(sandbox.root, "bin");
  const env = { PATH: bin };
  const pith = (args, options = {}) =>
    sandbox.run([options.binary ?? PITH, ...args], { ...options, env: { ...env, ...options.env } });
  sandbox.write("home/.config/pith/plugins/demo.ts", buildDemoPlugin(more));
  return {
    ...sandbox,
    pith,
    json: async (args, options?) => JSON.parse((await pith([...args, "--format", "json"], options)).stdout),
    read: (path) => readFileSync(join(sandbox.root, path), "utf8"),
    /** Every file, link and directory of the home and the project, but for pith's state. */
    tree: () => Object.fromEntries(["home", "project"].flatMap((top) => listTree(sandbox.root, top))),
  };
}

function listTree(root, path) {
  const full = join(root, path);
  const stats = lstatSync(full);
  if (path === "home/.local") return [];
  if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(full)}`]];
  if (stats.isFile()) return [[path, `${stats.mode.toString(8)} ${readFileSync(full, "latin1")}`]];
  return [[path, "directory"], ...readdirSync(full).flatMap((name) => listTree(root, `${path}/${name}`))];
}
