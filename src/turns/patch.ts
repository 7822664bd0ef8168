import { fs } from "../system/fs.ts";
import { type Change, getUnstoredReason, isStored } from "./changes.ts";
import { joinFields, runGit, runGitForBytes } from "./git.ts";
import { createScratchPath, type Store } from "./store.ts";

/** The changes whose both sides are stored, as `git diff-tree` prints them with `flags`. The caller holds the lock. */
export function buildPatch(store: Store, changes: Change[], flags: string[]): Buffer {
  const storedChanges = changes.filter((change) => !getUnstoredReason(change));
  const trees = (["before", "after"] as const).map((side) => {
    const entries = storedChanges.flatMap(({ path, [side]: content }) => {
      if (!isStored(content)) return [];
      const gitMode = content.kind === "symlink" ? "120000" : content.mode & 0o100 ? "100755" : "100644";
      return `${gitMode} ${content.oid}\t${path}`;
    });
    const index = createScratchPath(store);
    runGit(store, ["update-index", "-z", "--index-info"], { index, input: joinFields(entries) });
    const tree = runGit(store, ["write-tree"], { index }).trim();
    fs.rmSync(index, { force: true });
    return tree;
  });
  return runGitForBytes(store, ["diff-tree", "-M", ...flags, ...trees]);
}
