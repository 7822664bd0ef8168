import { dirname } from "pathe";
import { fs } from "./fs.ts";

/** Returns `directory` and each of its parents, innermost first. */
export function listAncestors(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [directory, ...listAncestors(parent)];
}

/** `.git` is a file in a linked worktree. Sandboxes leave empty `.git` directories that are not repositories. */
export function isRepositoryRoot(directory: string): boolean {
  const path = `${directory}/.git`;
  return fs.existsSync(path) && (fs.existsSync(`${path}/HEAD`) || fs.statSync(path).isFile());
}

/** Returns the root of the innermost repository around `directory`. One that contains `home` is not a project. */
export function findProjectRoot(directory: string, home: string): string | undefined {
  return listAncestors(directory)
    .slice(0, -1)
    .find((ancestor) => !`${home}/`.startsWith(`${ancestor}/`) && isRepositoryRoot(ancestor));
}
