import { dirname } from "pathe";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getHomeDirectory } from "../system/paths.ts";
import { listAncestors } from "../system/repository.ts";
import type { Host } from "./contract/index.ts";

/**
 * Returns the version of the host's program on PATH, from its npm package or its versioned install path. The program
 * is not run, since some hosts take seconds to start and contact their servers.
 */
export function findHostVersion(host: Host): string | undefined {
  try {
    const { programs = [] } = host.detect({ home: getHomeDirectory(), env: process.env });
    const link = programs.map((program) => Bun.which(program)).find(Boolean);
    if (!link) return undefined;
    const path = fs.realpathSync(link);
    if (!path.includes("/node_modules/")) return path.match(/(?<=\/v?)\d+\.\d+\.\d+(?=[/_-]|$)/g)?.at(-1);
    const root = listAncestors(dirname(path)).find((directory) => /\/node_modules\/(@[^/]+\/)?[^/@]+$/.test(directory));
    return JSON.parse(readText(`${root}/package.json`)).version;
  } catch {
    return undefined;
  }
}
