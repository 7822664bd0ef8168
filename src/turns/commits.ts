import { runGit, runGitAsync } from "./git.ts";
import { summarizePrompt } from "./secrets.ts";
import type { Store } from "./store.ts";
import type { Turn } from "./transition.ts";
import { toRawBytes } from "./work-tree.ts";

export interface Commit {
  id: string;
  subject: string;
}

/** Returns the commit id of the user's HEAD, or an empty string on an unborn branch. Never rejects. */
export function readHead(store: Store): Promise<string> {
  return runGitAsync(store, ["rev-parse", "--verify", "--quiet", "HEAD"], { asUser: true }).then(
    (output) => output.trim(),
    () => "",
  );
}

/** Returns the commits that HEAD gained during the turn, oldest first. The dates exclude those of a checkout or a pull. */
export function listTurnCommits(store: Store, { head, started, closed = Date.now() }: Turn): Commit[] {
  if (!head?.to || head.to === head.from) return [];
  const dates = [`--max-age=${Math.floor(started / 1000)}`, `--min-age=${Math.floor(closed / 1000)}`];
  const range = [head.to, ...(head.from ? [`^${head.from}`] : []), "--"];
  try {
    const output = runGit(store, ["rev-list", "--reverse", "--pretty=oneline", ...dates, ...range], { asUser: true });
    return [...output.matchAll(/^(\w+) (.*)/gm)].map(([, id = "", subject = ""]) => ({
      id,
      subject: summarizePrompt(toRawBytes(subject).toString()),
    }));
  } catch {
    // The repository has since garbage-collected one of the two commits.
    return [];
  }
}
