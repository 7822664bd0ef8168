// Records which files a drop-in's install touched, so that `pith uninstall` works after the plugin is deleted.

import { join } from "pathe";
import { fs } from "../../system/fs.ts";
import { readText } from "../../system/io.ts";
import { getStateDirectory } from "../../system/paths.ts";
import { ensurePrivateDirectory } from "../../system/private-directory.ts";
import type { Host, SetupFile } from "../contract/index.ts";
import { listOptionalDirectory } from "../families/session-files.ts";
import type { Target } from "../target.ts";

interface Manifest {
  version: 1;
  /** By project root, or "" for the user. */
  files: Record<string, SetupFile[]>;
}

function getManifestDirectory(): string {
  return join(getStateDirectory(), "drop-ins");
}

function readManifest(name: string): Manifest {
  const path = join(getManifestDirectory(), `${name}.json`);
  return fs.existsSync(path) ? JSON.parse(readText(path)) : { version: 1, files: {} };
}

export function listManifestNames(): string[] {
  return listOptionalDirectory(getManifestDirectory()).map((file) => file.replace(/\.json$/, ""));
}

/** Never throws: an unwritable state directory must not fail an install. */
export function updateManifest({ host, project = "", files }: Target, isInstalled: boolean): void {
  try {
    const manifest = readManifest(host.name);
    if (isInstalled) manifest.files[project] = files;
    else delete manifest.files[project];
    const path = join(getManifestDirectory(), `${host.name}.json`);
    if (Object.keys(manifest.files).length === 0) {
      fs.rmSync(path, { force: true });
      return;
    }
    ensurePrivateDirectory(getManifestDirectory());
    fs.writeFileSync(path, JSON.stringify(manifest), { mode: 0o600 });
  } catch {}
}

/** Returns a host that can only be uninstalled. */
export function createHostFromManifest(name: string): Host {
  const { files } = readManifest(name);
  return {
    name,
    displayName: `${name} (deleted drop-in)`,
    detect: () => ({}),
    events: [],
    features: ["compact"],
    compaction: { route: "after" },
    setup: ({ project = "" }) => ({ files: files[project] ?? [] }),
    read: () => undefined,
    reply: () => undefined,
  };
}
