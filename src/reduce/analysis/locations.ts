import { splitIntoChunks, splitIntoRuns } from "../../system/collections.ts";
import { createLine, type Line } from "../document.ts";

export const LOCATIONS_PER_ROW = 12;

/** Creates the rows that list the other locations of the message in `heading`, which extend to line `last`. */
export function createLocationRows(locations: readonly string[], heading: Line, last: number): Line[] {
  const isError = heading.kind === "error";
  const distinct = [...new Set(locations)];
  const entries = isError || distinct.length <= LOCATIONS_PER_ROW ? distinct : groupByFile(distinct);
  const role = isError ? "error-locations" : "warning-locations";
  return splitIntoChunks(entries, LOCATIONS_PER_ROW).map((chunk) =>
    createLine(`  also at ${chunk.join(", ")}`, heading.first, last, { kind: "data", role, heading }),
  );
}

/** Names each file once: `a.py:3:1 8:1 12:5`. */
function groupByFile(locations: readonly string[]): string[] {
  const getPrefix = (location: string): string => /^\S+?:(?=\d+(?::\d+)?(?: |$))/.exec(location)?.[0] ?? location;
  return splitIntoRuns(locations, getPrefix)
    .flatMap((sameFile) => splitIntoChunks(sameFile, 2 * LOCATIONS_PER_ROW))
    .map((sameFile) =>
      sameFile
        .map((location, index) => (index === 0 ? location : location.slice(getPrefix(location).length)))
        .join(" "),
    );
}
