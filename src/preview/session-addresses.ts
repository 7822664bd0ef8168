import { join } from "pathe";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory, isOwnedDirectory } from "../system/private-directory.ts";

// One file for each conversation lists the sockets that may have its previews. Closing therefore needs no search, finds
// a Neovim whose directory has changed, and costs one `stat` without previews.

function getAddressFile(session: string): string {
  return join(getTempDirectory(), `previews-v1-${Bun.hash(session).toString(36)}`);
}

export function readSessionAddresses(session: string): string[] {
  if (!fs.existsSync(getAddressFile(session)) || !isOwnedDirectory(getTempDirectory())) return [];
  return [...new Set(readText(getAddressFile(session)).split("\n").filter(Boolean))];
}

export function addSessionAddress(session: string, address: string): void {
  if (readSessionAddresses(session).includes(address)) return;
  ensurePrivateDirectory(getTempDirectory());
  fs.appendFileSync(getAddressFile(session), `${address}\n`, { mode: 0o600 });
}

export function clearSessionAddresses(session: string): void {
  fs.rmSync(getAddressFile(session), { force: true });
}
