import { isAbsolute, join } from "pathe";
import { UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { getConfigDirectory } from "../system/paths.ts";
import type { Host } from "./contract/index.ts";

const BUILT_IN = import.meta.glob<{ default: Host }>("../../plugins/*.ts");

/** Loads the one adapter that is named, and no other. The user's file of that name replaces a built-in one. */
export async function loadHost(name: string): Promise<Host> {
  const file = findDropInFile(name);
  if (file) return (await import("./drop-in/load.ts")).loadDropIn(name, file);
  const load = BUILT_IN[`../../plugins/${name}.ts`];
  if (load) return (await load()).default;
  const { formatSuggestion } = await import("../system/suggest.ts");
  throw new UserError(`unknown host "${name}".${formatSuggestion(name, listHostNames())} See pith hosts.`);
}

export function listHostNames(): string[] {
  const builtIn = Object.keys(BUILT_IN).map((path) => path.slice("../../plugins/".length, -".ts".length));
  return [...new Set([...builtIn, ...listDropInNames().filter(isHostName)])].sort();
}

/** Returns the base names of the host files in the plugins directory. A name that begins with `_` is shared code. */
export function listDropInNames(): string[] {
  try {
    return fs
      .readdirSync(getPluginsDirectory())
      .flatMap((file) => /^([^_.].*?)(?<!\.d)\.[tj]s$/.exec(file)?.[1] ?? (findDropInFile(file) ? file : []));
  } catch {
    return [];
  }
}

export function findDropInFile(name: string): string | undefined {
  const base = join(getPluginsDirectory(), name);
  // A relative HOME would lead into whichever project pith starts in.
  if (!isHostName(name) || !isAbsolute(base)) return undefined;
  if (!fs.existsSync(getPluginsDirectory())) return undefined;
  return [".ts", ".js", "/index.ts", "/index.js"].map((suffix) => base + suffix).find((file) => fs.existsSync(file));
}

/** A name comes from a command line and goes into paths and commands. */
export function isHostName(name: string): boolean {
  return /^[a-z0-9][a-z0-9-]*$/.test(name);
}

export function getPluginsDirectory(): string {
  return join(getConfigDirectory(), "plugins");
}
