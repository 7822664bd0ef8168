import type { History, ToolResult } from "./history.ts";
import { isStub } from "./stub-format.ts";
import {
  getCallKey,
  getEditedPaths,
  getReadPaths,
  isDiff,
  isSameFile,
  isSearch,
  normalizePath,
  readsInstructions,
} from "./targets.ts";

/** A result that may be pruned. */
export interface Candidate {
  result: ToolResult;
  /** The number of requests that have carried it since it became a candidate. */
  overdueRequests: number;
  /** A later call asked for the same thing. */
  isRepeated: boolean;
  /** A later call edited the file that it shows. */
  isEdited: boolean;
}

export interface CandidateOptions {
  keepRequests: number;
  cwd: string;
  /** The alternative is a summary of the whole history, so only the latest results stay. */
  isCompacting: boolean;
}

/** `other` is absent: it covers subagents' reports, skills and the user's answers. */
const PRUNABLE_TOOLS = new Set(["exec", "read", "grep", "glob", "edit", "fetch", "mcp"]);
/** A stub has about 100 characters, and its path costs twice the tokens of ordinary text. */
const MIN_RESULT_CHARS = 200;
/** A finished turn keeps the results of this many latest requests, which the next prompt is likely to be about. */
const EARLIER_TURN_KEEP_REQUESTS = 1;
/** Source text is usually read well before the edit that needs it. */
const SOURCE_KEEP_FACTOR = 2;

/** Returns the results that may be pruned now, oldest first. */
export function findCandidates(history: History, { keepRequests, cwd, isCompacting }: CandidateOptions): Candidate[] {
  const { results, earlierTurnRequestCount } = history;
  // An answer without calls does not age the results that it was based on.
  const latestRequestNumber = results.at(-1)?.requestNumber ?? 0;
  const candidates: Candidate[] = [];
  // The loop runs from the newest result, so these describe what followed the current one. An age is in requests.
  const repeatAges = new Map<string | undefined, number>();
  const editAges = new Map<string, number>();
  const keptFiles = new Set<string>();

  for (const result of results.toReversed()) {
    const { call, message, requestNumber } = result;
    const age = latestRequestNumber - requestNumber;
    for (const path of getEditedPaths(call)) editAges.getOrInsert(normalizePath(path, cwd), age);
    if (!isPrunable(result)) continue;

    const key = getCallKey(call);
    const repeatAge = repeatAges.get(key);
    // A failed read, or a short notice that a file is unchanged, does not replace the text. The latter is not prunable.
    if (key && (call.toolName === "exec" || !message.exitCode)) repeatAges.set(key, age);

    const readPaths = getReadPaths(call).map((path) => normalizePath(path, cwd));
    const [editedPath, editAge = 0] = findLatestEdit(editAges, readPaths) ?? [];
    const isEarlierTurn = isCompacting || requestNumber <= earlierTurnRequestCount;
    const showsSource = readPaths.length > 0 || isSearch(call) || isDiff(call);
    const minAge = isEarlierTurn ? EARLIER_TURN_KEEP_REQUESTS : keepRequests * (showsSource ? SOURCE_KEEP_FACTOR : 1);

    let overdueRequests = age - minAge;
    if (repeatAge !== undefined) overdueRequests = Math.max(overdueRequests, Math.min(age - 1, repeatAge));
    else if (editedPath !== undefined && !(isEarlierTurn && keptFiles.has(editedPath))) {
      // A file that is being edited keeps its reads from this turn, and at least its latest one.
      overdueRequests = Math.min(overdueRequests, editAge - keepRequests * SOURCE_KEEP_FACTOR);
      keptFiles.add(editedPath);
    }
    if (overdueRequests < 0) continue;
    candidates.push({
      result,
      overdueRequests,
      isRepeated: repeatAge !== undefined,
      isEdited: editedPath !== undefined,
    });
  }
  return candidates.reverse();
}

export function isPrunable({ message, call, text, isAmbiguous }: ToolResult): boolean {
  if (text.length < MIN_RESULT_CHARS || message.protected || isAmbiguous || isStub(text)) return false;
  return PRUNABLE_TOOLS.has(call.toolName ?? "") && !readsInstructions(call);
}

/** `editAges` has the latest edit first. */
function findLatestEdit(editAges: Map<string, number>, paths: string[]): [path: string, age: number] | undefined {
  if (paths.length === 0) return undefined;
  for (const edit of editAges) if (paths.some((path) => isSameFile(path, edit[0]))) return edit;
  return undefined;
}
