import { fs } from "../system/fs.ts";
import { resolve } from "../system/native-path.ts";
import { joinFields, runGit, runGitAsync, splitFields } from "./git.ts";
import type { State, Store } from "./store.ts";
import { getFileStamp, type RawPath } from "./work-tree.ts";

export interface IgnoreRules {
  /** Those of the paths that the user's git ignores. As there, what it tracks is never ignored. */
  filterIgnored(paths: RawPath[]): Promise<Set<RawPath>>;
  tracked: State["tracked"];
}

/** The user's index is large, so it is read only if the cached results, `tracked` and `ignored`, do not cover a path. */
export function createIgnoreRules(store: Store, last: State["tracked"], ignored: RawPath[]): IgnoreRules {
  const gitDir = findGitDirectory(store.root);
  const stamp = getFileStamp(fs.statSync(`${gitDir}/index`, { throwIfNoEntry: false }));
  const isCurrent = stamp === last.stamp;
  const tracked = new Set(isCurrent ? last.paths : []);
  const untracked = new Set(isCurrent ? ignored : []);
  // If it will be needed, it is read while the work tree is scanned.
  let index = isCurrent || ignored.length === 0 ? undefined : listTracked(store, gitDir);
  index?.catch(() => {});

  return {
    async filterIgnored(paths) {
      // The dot keeps a leading colon from being read as pathspec magic.
      const input = joinFields(paths.map((path) => `./${path}`));
      const output = runGit(store, ["check-ignore", "--no-index", "--stdin", "-z"], { input, asUser: true });
      const matches = splitFields(output).map((path) => path.slice(2));
      const undecidedPaths = matches.filter((path) => !tracked.has(path) && !untracked.has(path));
      if (undecidedPaths.length > 0) {
        index ??= listTracked(store, gitDir);
        const list = await index;
        for (const path of undecidedPaths)
          if (hasEntry(list, `${path}\0`) || hasEntry(list, `${path}/`)) tracked.add(path);
      }
      return new Set(matches.filter((path) => !tracked.has(path)));
    },
    get tracked() {
      return { stamp, paths: [...tracked] };
    },
  };
}

/** git writes trees as it reads a sparse index, so it gets the user's objects only to read. */
function listTracked(store: Store, gitDir: string): Promise<string> {
  const link = `${gitDir}/commondir`;
  const common = fs.existsSync(link) ? fs.readFileSync(link, "utf8").trimEnd() : ".";
  const objects = resolve(gitDir, common, "objects");
  const env = {
    GIT_OBJECT_DIRECTORY: `${store.directory}/scratch`,
    // Quoted, because a colon would end the path.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, "\\$&")}"`,
  };
  return runGitAsync(store, ["ls-files", "-z"], { asUser: true, env });
}

/** In a linked worktree or a submodule, `.git` is a file that names the directory. */
function findGitDirectory(root: string): string {
  const dotGit = `${root}/.git`;
  if (fs.statSync(dotGit).isDirectory()) return dotGit;
  return resolve(root, fs.readFileSync(dotGit, "utf8").slice("gitdir: ".length).trimEnd());
}

/** Whether an entry of a sorted `-z` list begins with `prefix`. */
export function hasEntry(list: string, prefix: string): boolean {
  let low = 0;
  for (let high = list.length; low < high;) {
    const end = list.indexOf("\0", (low + high) >> 1);
    const start = list.lastIndexOf("\0", end - 1) + 1;
    if (list.slice(start, end + 1) < prefix) low = end + 1;
    else high = start;
  }
  return list.startsWith(prefix, low);
}
