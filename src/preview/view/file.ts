import type { Change } from "../proposal/change.ts";
import { BOM, toLf } from "../proposal/text.ts";
import type { Settings } from "../settings.ts";
import { buildUnifiedView, type Unified } from "./unified.ts";

/** One file as the Lua side draws it. Lines are joined by "\n", since one long string is decoded faster than many. */
export interface FileView {
  path: string;
  status: Change["status"];
  movedFrom?: string;
  /** For the title: whatever the lines themselves do not show. */
  notes: string[];
  added: number;
  removed: number;
  /** Exactly one of these three. */
  unified?: Unified;
  sides?: { before: Side; after: Side };
  notice?: string;
}

/** One window of a side-by-side diff, with the first line of each change. */
interface Side {
  text: string;
  starts: number[];
}

/** Neovim's own diff of a longer file can freeze the editor for seconds. */
const MAX_SIDE_CHARS = 200_000;

export function buildFileViews(changes: Change[], layout: Settings["layout"]): FileView[] {
  const moved = new Set(changes.map(({ movedFrom }) => movedFrom));
  return changes
    .filter(({ path, status }) => status !== "deleted" || !moved.has(path))
    .map((change) => buildFileView(change, layout));
}

function buildFileView(change: Change, layout: Settings["layout"]): FileView {
  const { path, status, movedFrom, notice } = change;
  const file = { path, status, movedFrom };
  if (notice) return { ...file, notes: [], added: 0, removed: 0, notice: `No diff: ${notice}.` };
  const [before, after] = stripSharedEncoding(change.before, change.after);
  const parts = Bun.diff.lines(before, after);
  const countLines = (kind: "added" | "removed") => parts.reduce((sum, part) => sum + (part[kind] ? part.count : 0), 0);
  return {
    ...file,
    notes: listNotes(change),
    added: countLines("added"),
    removed: countLines("removed"),
    ...(layout === "inline" || Math.max(before.length, after.length) > MAX_SIDE_CHARS
      ? { unified: buildUnifiedView(parts) }
      : { sides: { before: buildSide(before, parts, "added"), after: buildSide(after, parts, "removed") } }),
  };
}

function buildSide(text: string, parts: Bun.DiffPart[], excludedKind: "added" | "removed"): Side {
  const starts: number[] = [];
  let line = 1;
  let wasChange = false;
  for (const part of parts) {
    const isChange = part.added || part.removed;
    if (isChange && !wasChange) starts.push(line);
    if (!part[excludedKind]) line += part.count;
    wasChange = isChange;
  }
  return { text: text.replace(/\n$/, ""), starts: starts.map((start) => Math.max(1, Math.min(start, line - 1))) };
}

/** A byte-order mark or CRLF is hidden only if the edit keeps it. Otherwise it is part of the change. */
function stripSharedEncoding(...sides: [string, string]): [string, string] {
  const bom = sides.every((text) => text === "" || text.startsWith(BOM));
  const crlf = sides.every((text) => !/(?<!\r)\n/.test(text));
  return sides.map((text) => (crlf ? toLf(text) : text).slice(bom ? 1 : 0)) as [string, string];
}

function listNotes({ before, after, excerpt, status }: Change): string[] {
  if (excerpt) return ["excerpt: this text is not in the file as given"];
  if (status === "modified" && before === after) return ["no change"];
  if (after === "") return [];
  const [hadNewline, hasNewline] = [before === "" || before.endsWith("\n"), after.endsWith("\n")];
  return hadNewline === hasNewline ? [] : [hasNewline ? "adds the final newline" : "no final newline"];
}
