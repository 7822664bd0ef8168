import type { Edit, EditHabit } from "../../host/contract/index.ts";
import { getErrorCode } from "../../system/errors.ts";
import { fs } from "../../system/fs.ts";
import { type Change, resolveEditPath } from "./change.ts";
import { applyChunks } from "./chunks.ts";
import { type FilePatch, getChunkLines, joinLines, parsePatch } from "./patch.ts";
import { applyReplacements } from "./replace.ts";
import { applyWrite } from "./text.ts";

const MAX_BYTES = 2 * 1024 * 1024;
const TOO_LARGE = "larger than 2 MB";
const BINARY = "a binary file";

type OpenFile = (path: string) => Change;

/** Returns one change for each file that `edits` affect. Reads the files and writes nothing. */
export function proposeEdits(edits: Edit[], cwd: string, habits: EditHabit[] = []): Change[] {
  const changes = new Map<string, Change>();
  const openFile: OpenFile = (rawPath) => {
    const path = resolveEditPath(cwd, rawPath);
    const change = changes.get(path) ?? readFile(path);
    changes.set(path, change);
    return change;
  };
  for (const edit of edits) {
    if (edit.kind === "patch") for (const file of parsePatch(edit.text)) applyPatch(file, openFile, habits);
    else if (edit.kind === "write")
      setContent(openFile(edit.path), applyWrite(openFile(edit.path).after, edit.content, habits));
    else {
      const change = openFile(edit.path);
      applyUpdate(change, applyReplacements(change.after, edit, habits), (side) =>
        edit.replacements.map(({ from, to }) => (side === "before" ? from : to)),
      );
    }
  }
  return [...changes.values()].map((change) => ({ ...change, notice: change.notice ?? getNoDiffReason(change.after) }));
}

/** Returns the same paths as `proposeEdits`, without reading a file. */
export function listEditedPaths(edits: Edit[], cwd: string): string[] {
  return edits
    .flatMap((edit) => (edit.kind === "patch" ? parsePatch(edit.text).flatMap(listPatchPaths) : [edit.path]))
    .map((path) => resolveEditPath(cwd, path));
}

function listPatchPaths({ path, moveTo }: FilePatch): string[] {
  return moveTo ? [path, moveTo] : [path];
}

function applyPatch({ action, path, moveTo, chunks }: FilePatch, openFile: OpenFile, habits: EditHabit[]): void {
  const change = openFile(path);
  if (action === "Add") setContent(change, joinLines(chunks.flatMap((chunk) => getChunkLines(chunk, "after"))));
  if (action === "Update") {
    applyUpdate(change, applyChunks(change.after, chunks, habits), (side) =>
      chunks.map((chunk) => getChunkLines(chunk, side).join("\n")),
    );
  }
  const target = moveTo ? openFile(moveTo) : change;
  if (target !== change) {
    setContent(target, change.after);
    target.notice ??= change.notice;
    target.excerpt = change.excerpt;
    // A move onto a file that exists is shown as one file deleted, and another overwritten.
    if (target.status === "created") Object.assign(target, { before: change.before, movedFrom: change.path });
  }
  if (action === "Delete" || target !== change) Object.assign(change, { status: "deleted", after: "" });
}

function setContent(change: Change, content: string): void {
  change.after = content;
  if (change.status === "deleted") change.status = "modified";
}

/** Some hosts match more loosely than pith does, so an edit that does not match is shown as an excerpt. */
function applyUpdate(
  change: Change,
  result: string | undefined,
  getExcerpts: (side: "before" | "after") => string[],
): void {
  if (result !== undefined) setContent(change, result);
  else {
    change.before = `${getExcerpts("before").join("\n⋯\n")}\n`;
    change.after = `${getExcerpts("after").join("\n⋯\n")}\n`;
    change.excerpt = true;
  }
}

function readFile(path: string): Change {
  const emptyChange: Change = { path, status: "modified", before: "", after: "" };
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { ...emptyChange, status: "created" };
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) return { ...emptyChange, notice: "not a regular file" };
    if (stats.size > MAX_BYTES) return { ...emptyChange, notice: TOO_LARGE };
    const content = fs.readFileSync(path, "utf8");
    return { ...emptyChange, before: content, after: content, notice: getNoDiffReason(content) };
  } catch (error) {
    return { ...emptyChange, notice: `not readable (${getErrorCode(error)})` };
  }
}

function getNoDiffReason(content: string): string | undefined {
  if (content.length > MAX_BYTES || Buffer.byteLength(content) > MAX_BYTES) return TOO_LARGE;
  return content.includes("\0") ? BINARY : undefined;
}
