import { existsSync, mkdirSync } from "node:fs";
import { join } from "pathe";
import { ROOT } from "./compile.ts";

/** As in the archives' names. install.sh builds the same names from `uname`. */
export const TARGETS = [
  "linux-x64",
  "linux-arm64",
  "linux-x64-musl",
  "linux-arm64-musl",
  "darwin-arm64",
  "darwin-x64",
  "windows-x64",
] as const;

export type Target = (typeof TARGETS)[number];

export function getExecutableName(name: string, target: Target): string {
  return target.startsWith("windows") ? `${name}.exe` : name;
}

export function isThisSystem(target: Target): boolean {
  const libc = existsSync("/etc/alpine-release") ? "-musl" : "";
  return target === `${process.platform.replace("win32", "windows")}-${process.arch}${libc}`;
}

/** xz is a third smaller, but a slim Linux image cannot unpack it, so Linux gets both. The first is the smallest. */
export function listArchiveNames(target: Target): [string, ...string[]] {
  if (target.startsWith("windows")) return [`pith-${target}.zip`];
  return target.startsWith("linux") ? [`pith-${target}.tar.xz`, `pith-${target}.tar.gz`] : [`pith-${target}.tar.xz`];
}

/** That system's build of the running Bun, from its npm package. */
export async function downloadRuntime(target: Target): Promise<string> {
  const name = `bun-${target.replace("arm64", "aarch64")}`;
  const directory = join(ROOT, ".cache/runtimes", `${name}-${Bun.version}`);
  const runtime = join(directory, "package/bin", getExecutableName("bun", target));
  if (!existsSync(runtime)) {
    mkdirSync(directory, { recursive: true });
    const tarball = (await Bun.$`npm pack --silent @oven/${name}@${Bun.version}`.cwd(directory).text()).trim();
    await Bun.$`tar -xzf ${tarball} && rm ${tarball}`.cwd(directory);
  }
  return runtime;
}
