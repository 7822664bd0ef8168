/** One file's part of a `*** Begin Patch` text. */
export interface FilePatch {
  action: "Add" | "Delete" | "Update";
  path: string;
  moveTo?: string;
  chunks: Chunk[];
}

export interface Chunk {
  /** The text after each `@@`: lines that come, in order, somewhere above the chunk. */
  anchors: string[];
  /** Each starts with " ", "-" or "+". */
  lines: string[];
  atEnd: boolean;
}

/** Skips whatever surrounds the patch, such as a here-document's own lines. */
export function parsePatch(text: string): FilePatch[] {
  const files: FilePatch[] = [];
  for (const line of text.trimEnd().split(/\r?\n/)) {
    const file = files.at(-1);
    // Inside an update, an indented marker is a line of context.
    const marker = file?.action === "Update" ? line.trimEnd() : line.trim();
    if (marker === "*** End Patch") break;
    const header = /^\*\*\* (Add|Delete|Update) File: (.+)$/.exec(marker);
    if (header) files.push({ action: header[1] as FilePatch["action"], path: (header[2] ?? "").trim(), chunks: [] });
    else if (file) addLine(file, line);
  }
  return files;
}

function addLine(file: FilePatch, line: string): void {
  if (line.startsWith("*** Move to: ")) {
    file.moveTo = line.slice("*** Move to: ".length).trim();
    return;
  }
  let chunk = file.chunks.at(-1);
  if (line === "" && (!chunk || chunk.atEnd || file.action === "Add")) return;
  if (!chunk || (line.startsWith("@@") && chunk.lines.length > 0)) {
    chunk = { anchors: [], lines: [], atEnd: false };
    file.chunks.push(chunk);
  }
  if (line.startsWith("@@")) chunk.anchors.push(...[line.slice(2).replace(/^ /, "")].filter((text) => text.trim()));
  else if (line.trim() === "*** End of File") chunk.atEnd = true;
  else if (/^([ +-]|$)/.test(line)) chunk.lines.push(line || " ");
}

/** Returns the lines that a chunk matches (`before`) or produces (`after`). */
export function getChunkLines({ lines }: Chunk, side: "before" | "after"): string[] {
  return lines.filter((line) => line[0] !== (side === "before" ? "+" : "-")).map((line) => line.slice(1));
}

export function joinLines(lines: string[]): string {
  return lines.length === 0 ? "" : `${lines.join("\n")}\n`;
}
