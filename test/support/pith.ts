import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { BINARY, ROOT } from "../../release/compile.ts";

export { ROOT };

/** The compiled binary, built once for each test run. */
export const PITH = BINARY;
const build = Bun.spawnSync([process.execPath, "build.ts"], { cwd: ROOT });
if (!build.success) throw new Error(`The build failed:\n${build.stderr}`);

/** An empty home, temp directory and project, and ways to run things in them with an otherwise empty environment. */
export function createSandbox() {
  const root = mkdtempSync(join(process.env.TMPDIR, "s"));
  const [home, tmp, cwd] = ["home", "tmp", "project"].map((name) => join(root, name));
  for (const directory of [home, tmp, cwd]) mkdirSync(directory);
  const env = { HOME: home, TMPDIR: tmp, PATH: `${dirname(PITH)}${delimiter}${process.env.PATH}`, LANG: "C.UTF-8" };
  if (process.platform === "win32") Object.assign(env, { USERPROFILE: home, TEMP: tmp });

  async function run(argv, options = {}) {
    const child = Bun.spawn(argv, {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
      stderr: "pipe",
    });
    const [bytes, stderr] = await Promise.all([child.stdout.bytes(), child.stderr.text(), child.exited]);
    return { bytes, stdout: Buffer.from(bytes).toString(), stderr, exitCode: child.exitCode, signal: child.signalCode };
  }

  return {
    root,
    home,
    tmp,
    cwd,
    env,
    run,
    pith: (args, options) => run([PITH, ...args], options),
    /** Runs a bash script that has `pith` on its PATH. */
    sh: (script, options) => run(["bash", "-c", script], options),
    /** Writes a file under the root, such as `home/.config/pith/settings.json`, and returns its path. */
    write(path, content, options) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content, options);
      return join(root, path);
    },
  };
}
