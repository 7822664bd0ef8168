import { isAbsolute, join } from "pathe";
import { fs } from "../../system/fs.ts";
import { isOwnedDirectory } from "../../system/private-directory.ts";

/** The addresses at which a Neovim may listen. Finding them connects to nothing. */
export interface Addresses {
  /** From the `socket` setting. */
  configured?: string;
  /** From `$NVIM`. */
  inherited?: string;
  /** Neovim's default sockets. */
  running: string[];
}

/** Returns undefined if there is no socket at all. */
export function findAddresses(socketSetting: string): Addresses | undefined {
  const [configured, inherited] = [socketSetting, process.env.NVIM ?? ""].map((address) =>
    isOwnSocket(address) ? address : undefined,
  );
  const running = listRunningSockets();
  return configured || inherited || running.length > 0 ? { configured, inherited, running } : undefined;
}

/** Returns the working directory of the process whose id is in a default socket's name. Only Linux reveals it. */
export function readServerDirectory(address: string): string | undefined {
  try {
    return fs.readlinkSync(`/proc/${/\.(\d+)\.0$/.exec(address)?.[1]}/cwd`);
  } catch {
    return undefined;
  }
}

/** False for a TCP address too: file contents never go to the network. */
export function isOwnSocket(address: string): boolean {
  if (process.platform === "win32") return /^[\\/]{2}\.[\\/]pipe[\\/]/.test(address);
  if (!isAbsolute(address)) return false;
  try {
    // Another user's link could be pointed elsewhere between this check and the connection.
    const [link, target] = [fs.lstatSync(address), fs.statSync(address)];
    return target.isSocket() && link.uid === process.getuid?.() && target.uid === link.uid;
  } catch {
    return false;
  }
}

/** Neovim listens on `<app name>.<pid>.0` in `$XDG_RUNTIME_DIR`, or else in `<temp>/nvim.<user>/<random>/`. */
function listRunningSockets(): string[] {
  // Anyone can create a pipe with Neovim's name, and Bun cannot read its owner.
  if (process.platform === "win32") return [];
  const { XDG_RUNTIME_DIR: runtime, TMPDIR: temp } = process.env;
  const inTemp = listMatchingPaths(temp || "/tmp", /^nvim\./)
    .filter(isOwnedDirectory)
    .flatMap((directory) => listMatchingPaths(directory, /./));
  return [...(runtime ? [runtime] : []), ...inTemp]
    .flatMap((directory) => listMatchingPaths(directory, /\.\d+\.0$/))
    .filter(isOwnSocket);
}

function listMatchingPaths(directory: string, pattern: RegExp): string[] {
  try {
    return fs.readdirSync(directory).flatMap((name) => (pattern.test(name) ? [join(directory, name)] : []));
  } catch {
    return [];
  }
}
