import { getHomeDirectory } from "../../system/paths.ts";
import DESCRIBE from "../lua/describe.lua" with { type: "text" };
import { resolveRealDirectory } from "../proposal/change.ts";
import { type Connection, connectWhenReady, UnavailableError } from "./connection.ts";
import { chooseInstance, type EditContext, type InstanceInfo, sharesProject } from "./project.ts";
import { type Addresses, readServerDirectory } from "./sockets.ts";

export interface Instance extends InstanceInfo {
  connection: Connection;
  version: string;
  isSupported: boolean;
  /** The setting or variable that gave its address. Absent if the search found it. */
  namedBy?: string;
}

/**
 * Returns the Neovim for an agent that edits `paths` from `cwd`. Throws `UnavailableError` if the instance that would
 * be chosen, or may be, does not answer within `timeoutMs`.
 */
export async function findNeovim(
  { configured, inherited, running }: Addresses,
  cwd: string,
  paths: string[],
  timeoutMs: number,
): Promise<Instance | undefined> {
  if (configured) {
    const instance = await describeInstance(configured, timeoutMs).catch(ignoreDead);
    if (instance) return { ...instance, namedBy: "the preview.socket setting" };
  }
  const context = { cwd: resolveRealDirectory(cwd), paths, home: resolveRealDirectory(getHomeDirectory()) };
  // `$NVIM` can be stale: a host's shared daemon keeps the value of the terminal that first started it.
  const instance = inherited ? await searchProject([inherited], context, timeoutMs) : undefined;
  if (instance) return { ...instance, namedBy: "$NVIM" };
  return await searchProject(
    running.filter((address) => address !== inherited),
    context,
    timeoutMs,
  );
}

async function searchProject(
  addresses: string[],
  context: EditContext,
  timeoutMs: number,
): Promise<Instance | undefined> {
  const instances: Instance[] = [];
  let busyError: UnavailableError | undefined;
  await Promise.all(
    addresses.map(async (address) => {
      try {
        instances.push(await describeInstance(address, timeoutMs));
      } catch (error) {
        if (error instanceof UnavailableError && !error.isDead && mayShareProject(address, context)) busyError = error;
      }
    }),
  );
  const chosen = chooseInstance(instances, context);
  const isConclusive = !busyError || chosen?.hasUi;
  for (const instance of instances) if (instance !== chosen || !isConclusive) instance.connection.close();
  if (!isConclusive) throw busyError;
  return chosen;
}

/** For an instance that cannot be asked. Its open files are unknown, so the edited ones are assumed to be open. */
function mayShareProject(address: string, context: EditContext): boolean {
  const cwd = readServerDirectory(address);
  return cwd === undefined || sharesProject({ cwd, files: context.paths }, context);
}

/** A socket file outlives a Neovim that crashed. */
function ignoreDead(error: unknown): undefined {
  if (!(error instanceof UnavailableError && error.isDead)) throw error;
}

async function describeInstance(address: string, timeoutMs: number): Promise<Instance> {
  const connection = await connectWhenReady(address, timeoutMs);
  try {
    return { ...((await connection.request("nvim_exec_lua", [DESCRIBE, []])) as Instance), connection };
  } catch (error) {
    connection.close();
    throw error;
  }
}
