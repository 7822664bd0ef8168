import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { CACHE } from "../../support/tools.ts";

/**
 * Installs the driver's npm package on first use, and returns the `node_modules` directory that holds it. The version is the
 * pinned one, or with `HOST_VERSIONS=latest` the newest.
 */
export async function installHost({ name, package: npmName, version: pinned }) {
  const isLatest = process.env.HOST_VERSIONS === "latest";
  const version = isLatest ? (await Bun.$`npm view ${npmName} version`.text()).trim() : pinned;
  const directory = join(CACHE, "hosts", `${name}-${version}`);
  if (existsSync(directory)) return join(directory, "node_modules");

  // Made aside and then renamed, so that no test run sees another's half-finished install.
  mkdirSync(dirname(directory), { recursive: true });
  const draft = mkdtempSync(`${directory}.draft-`);
  try {
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"];
    const npm = Bun.spawn(["npm", "install", "--prefix", draft, ...flags, `${npmName}@${version}`], {
      stdout: "ignore",
      stderr: "pipe",
    });
    const [stderr, status] = await Promise.all([npm.stderr.text(), npm.exited]);
    if (status !== 0) throw new Error(`Could not install ${npmName}@${version}:\n${stderr}`);
    renameSync(draft, directory);
  } catch (error) {
    if (!existsSync(directory)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return join(directory, "node_modules");
}
