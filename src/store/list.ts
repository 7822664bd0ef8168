import { basename, dirname, join } from "pathe";
import { UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getTempDirectory } from "../system/paths.ts";
import { isOwnedDirectory } from "../system/private-directory.ts";
import { getHourDirectory, getOriginalPath, INDEX_FILE, type IndexEntry, listSavedHours } from "./layout.ts";

/** The saved originals, newest first. */
export function* listOriginals(): Generator<IndexEntry & { path: string }> {
  for (const hour of listSavedHours().reverse()) {
    const index = join(getHourDirectory(hour), INDEX_FILE);
    if (!fs.existsSync(index)) continue;
    for (const line of iterateLinesBackwards(readText(index))) {
      const entry = parseEntry(line);
      if (entry?.id && fs.existsSync(getOriginalPath(entry.id))) yield { ...entry, path: getOriginalPath(entry.id) };
    }
  }
}

/** Returns the path of an original, given its id or the path from a closing line. */
export function findOriginal(name: string): string {
  const [, hour, serial] = /(?:^|\/)(\d+)[-/](\d+)$/.exec(name) ?? [];
  if (!hour) throw new UserError(`"${name}" is not the id of an original. Run "pith ls" for the list.`);
  // A host's sandbox has a temp directory of its own, so a whole path is taken as it is.
  if (name.endsWith(`/${hour}/${serial}`) && fs.existsSync(name)) return name;
  const path = getOriginalPath(`${hour}-${serial}`);
  if (isOwnedDirectory(getTempDirectory()) && fs.existsSync(path)) return path;
  throw new UserError(`There is no original ${name}; it may have expired. Run "pith ls" for the list.`);
}

/** Returns the index entry of the original at `path`. */
export function findIndexEntry(path: string): IndexEntry | undefined {
  const index = join(dirname(path), INDEX_FILE);
  const id = `${basename(dirname(path))}-${basename(path)}`;
  const line =
    fs.existsSync(index) && iterateLinesBackwards(readText(index)).find((each) => each.includes(`"id":"${id}"`));
  return line ? parseEntry(line) : undefined;
}

/** A full disk leaves half a line. */
function parseEntry(line: string): IndexEntry | undefined {
  return Bun.JSONL.parseChunk(`${line}\n`).values[0] as IndexEntry | undefined;
}

function* iterateLinesBackwards(text: string): Generator<string> {
  for (let end = text.length; end > 0;) {
    const start = text.lastIndexOf("\n", end - 1);
    if (start + 1 < end) yield text.slice(start + 1, end);
    end = start;
  }
}
