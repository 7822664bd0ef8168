import { loadSettings } from "../settings/load.ts";
import type { Finding } from "../system/finding.ts";
import { UnavailableError } from "./neovim/connection.ts";
import { findNeovim } from "./neovim/find.ts";
import { findAddresses, isOwnSocket } from "./neovim/sockets.ts";
import section, { type Settings } from "./settings.ts";

/** Reports which Neovim would show an edit made in `cwd`. Draws nothing. */
export async function diagnoseFeature(cwd: string): Promise<Finding[]> {
  const settings = loadSettings(section).values;
  const findings = [await diagnoseNeovim(cwd, settings)];
  if (settings.socket && !isOwnSocket(settings.socket)) {
    findings.push({ status: "warn", message: `preview.socket is not a socket that you own: ${settings.socket}` });
  }
  return findings;
}

async function diagnoseNeovim(cwd: string, { socket, busyMs, layout, gate }: Settings): Promise<Finding> {
  try {
    const addresses = findAddresses(socket);
    const neovim = addresses && (await findNeovim(addresses, cwd, [], busyMs));
    if (!neovim) return { status: "warn", message: `no Neovim answers for ${cwd}, so edits would not be previewed` };
    neovim.connection.close();
    const name = `Neovim ${neovim.version} in ${neovim.cwd}`;
    if (!neovim.isSupported) return { status: "warn", message: `${name} is too old; previews need 0.10 or later` };
    const origin = neovim.namedBy ? `named by ${neovim.namedBy}` : "found by its directory";
    const details = `${origin}, at ${neovim.connection.address}; layout ${layout}, gate ${gate}`;
    return { status: "ok", message: `previews go to ${name} (${details})` };
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
    return { status: "warn", message: `the Neovim that previews would go to ${error.message}` };
  }
}
