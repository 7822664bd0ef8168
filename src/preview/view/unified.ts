import { markChangedWords } from "./words.ts";

/** The proposed file, with the removed lines interleaved. Rows count from 0. */
export interface Unified {
  text: string;
  /** For each change in turn: its first row, how many rows it removes, and how many it then adds. */
  hunks: number[];
  /** For each changed word in turn: its row, and its first and end byte. */
  removedWords: number[];
  addedWords: number[];
}

export function buildUnifiedView(parts: Bun.DiffPart[]): Unified {
  const view: Unified = { text: "", hunks: [], removedWords: [], addedWords: [] };
  const texts = parts.map(({ value }) => (value.endsWith("\n") ? value.slice(0, -1) : value));
  let row = 0;
  for (const [index, part] of parts.entries()) {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    if (part.removed) view.hunks.push(row, part.count, next?.added ? next.count : 0);
    else if (part.added && !previous?.removed) view.hunks.push(row, 0, part.count);
    else if (part.added && previous) {
      markChangedWords(
        { text: previous.value, row: row - previous.count, spans: view.removedWords },
        { text: part.value, row, spans: view.addedWords },
      );
    }
    row += part.count;
  }
  view.text = texts.join("\n");
  return view;
}
