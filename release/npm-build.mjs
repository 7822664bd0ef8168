// Builds the binary on the first run of an npm install. It runs on Node, since Bun may not be installed.
// It is not an install script: for a git URL with one, npm links its temporary clone over the real install (npm/cli#3692).
import { execSync } from "node:child_process";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const cwd = join(import.meta.dirname, "..");
const bun = `npx --yes bun@${manifest.devDependencies.bun}`;
console.error(`pith: building the binary in ${cwd}. This happens once, and takes about 15 seconds.`);
execSync(`${bun} install --production --ignore-scripts && ${bun} build.ts`, { cwd, stdio: ["ignore", 2, 2] });
