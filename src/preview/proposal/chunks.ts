import type { EditHabit } from "../../host/contract/index.ts";
import { type Chunk, getChunkLines, joinLines } from "./patch.ts";
import { getBom, restoreLineEnds, toLf } from "./text.ts";

/** Returns `content` with `chunks` applied, or undefined if a chunk does not match. */
export function applyChunks(content: string, chunks: Chunk[], habits: EditHabit[]): string | undefined {
  if (chunks.length === 0) return content;
  const bom = getBom(content);
  const original = content.slice(bom.length);
  const isLiteral = habits.includes("patch-rewrites-context");
  const lines = (isLiteral ? original : toLf(original)).split("\n");
  if (lines.at(-1) === "") lines.pop();
  const patched = patchLines(lines, chunks, habits);
  if (!patched) return undefined;
  if (isLiteral) return bom + joinLines(patched.at(-1) === "" ? patched.slice(0, -1) : patched);
  const lacksFinalNewline = habits.includes("patch-keeps-missing-newline") && !original.endsWith("\n");
  return bom + restoreLineEnds(original, lacksFinalNewline ? patched.join("\n") : joinLines(patched));
}

function patchLines(lines: string[], chunks: Chunk[], habits: EditHabit[]): string[] | undefined {
  const parts: string[][] = [];
  const appended: string[][] = [];
  let copiedLineCount = 0;
  let searchStart = 0;
  for (let chunk of chunks) {
    for (const anchor of chunk.anchors) {
      searchStart = findLines(lines, [anchor], searchStart) + 1;
      if (searchStart === 0) return undefined;
    }
    if (getChunkLines(chunk, "before").length === 0 && !habits.includes("patch-inserts-at-anchor")) {
      appended.push(getChunkLines(chunk, "after"));
      continue;
    }
    const atEnd = chunk.atEnd && !habits.includes("patch-ignores-end-marker");
    const findChunk = (expected: string[]) =>
      findLines(lines, expected, atEnd ? Math.max(searchStart, lines.length - expected.length) : searchStart);
    let index = findChunk(getChunkLines(chunk, "before"));
    // A blank last line often represents the file's final newline, or only separates two parts of the patch.
    if (index < 0 && chunk.lines.at(-1) === " ") {
      chunk = { ...chunk, lines: chunk.lines.slice(0, -1) };
      index = findChunk(getChunkLines(chunk, "before"));
    }
    if (index < 0) return undefined;
    const written = lines.slice(copiedLineCount, index);
    for (const line of chunk.lines) {
      const keepsFileLine = line[0] === " " && !habits.includes("patch-rewrites-context");
      if (line[0] !== "-") written.push(keepsFileLine ? (lines[index] as string) : line.slice(1));
      if (line[0] !== "+") index++;
    }
    parts.push(written);
    copiedLineCount = searchStart = index;
  }
  return [...parts, lines.slice(copiedLineCount), ...appended].flat();
}

/** Hosts use the first of these normalizations under which the lines match. */
const NORMALIZERS: ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) =>
    line
      .trim()
      .replace(/[\u2010-\u2015\u2212]/g, "-")
      .replace(/[\u2018-\u201b]/g, "'")
      .replace(/[\u201c-\u201f]/g, '"')
      .replace(/\p{Zs}/gu, " "),
];

function findLines(lines: string[], expected: string[], searchStart: number): number {
  for (const normalize of NORMALIZERS) {
    const normalizedLines = expected.map(normalize);
    for (let index = searchStart; index + expected.length <= lines.length; index++) {
      if (normalizedLines.every((line, offset) => line === normalize(lines[index + offset] as string))) return index;
    }
  }
  return -1;
}
