import { fs } from "../system/fs.ts";

/** The path by which hosts should call this pith. */
export function getBinaryPath(): string {
  return resolveStablePath(process.execPath);
}

/**
 * Returns a path to the binary that survives an upgrade. Several package managers put `realPath` in a versioned
 * directory, delete that on upgrade, and maintain a link to the current version.
 */
export function resolveStablePath(realPath: string): string {
  const path = process.platform === "win32" ? realPath.replaceAll("\\", "/") : realPath;
  const links = [
    path.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"), // Homebrew
    path.replace(/(\/apps\/[^/]+)\/\d[^/]*\//, "$1/current/"), // Scoop
    path.replace(/(\/installs\/[^/]+)\/v?\d[^/]*\//, "$1/latest/"), // mise
    path.replace(/\/\.pnpm\/[^/]+\/node_modules\//, "/node_modules/"), // pnpm
  ];
  return links.find((link) => link !== path && fs.existsSync(link)) ?? findLinkOnPath(path) ?? path;
}

/**
 * For Nix, Stow and similar tools. PATH can be specific to a project or a shell, so it is searched only for a versioned
 * `path`.
 */
function findLinkOnPath(path: string): string | undefined {
  const link = /\d\.\d+\.\d/.test(path) && !path.includes("/node_modules/") ? Bun.which("pith") : null;
  return link && fs.realpathSync(link) === path ? link : undefined;
}

/** `npx`, `bunx` and `pnpm dlx` run a copy that they may delete at any time. */
export function isTemporaryBinary(path: string): boolean {
  return /\/(?:_npx|bunx-[^/]+|dlx)\//.test(path);
}
