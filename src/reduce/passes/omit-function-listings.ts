import { LIBRARY_FRAMES, SOURCE_CONTEXT } from "../analysis/causes.ts";
import { isLibraryLocation } from "../analysis/frames.ts";
import { type Document, type Line, omitLines, setLineKind } from "../document.ts";
import type { Pass } from "../pass.ts";

const LOCATION = /^\S+:\d+: ?\w*$/;
/** The source lines that stay above the marked one: in a test, and in a function that it called. */
const KEPT_LINES_ABOVE = { test: 6, callee: 2 };
/** The location is searched for this many lines below the marked line. */
const MAX_LINES_BELOW = 400;

interface Listing {
  arguments: Line[];
  /** The source above the marked line. */
  source: Line[];
  /** The carets and the source below the marked line, without the error's lines. */
  trailer: Line[];
  location: Line;
}

/**
 * Shortens the frames that list their whole function, as pytest's do: the arguments, the source down to a line marked
 * `>`, the error's lines marked `E`, and the location. The source has no line numbers, so each gap has its own marker.
 */
export default {
  name: "omit-function-listings",
  lossless: false,
  run(document) {
    const { lines } = document;
    const seenLocations = new Set<string>();
    for (let markedIndex = 0; markedIndex < lines.length; markedIndex++) {
      if (!(lines[markedIndex] as Line).text.startsWith(">   ")) continue;
      let locationIndex = markedIndex + 1;
      while (locationIndex < markedIndex + MAX_LINES_BELOW && /^(?:$|[ E])/.test(lines[locationIndex]?.text ?? "."))
        locationIndex++;
      const location = lines[locationIndex]?.text ?? "";
      if (LOCATION.test(location))
        shortenListing(document, parseListing(lines, markedIndex, locationIndex), seenLocations);
      markedIndex = locationIndex - 1;
    }
  },
} satisfies Pass;

function parseListing(lines: readonly Line[], markedIndex: number, locationIndex: number): Listing {
  let start = markedIndex;
  while (/^(?: {4}|\s*$)/.test(lines[start - 1]?.text ?? ".")) start--;
  // The first indented lines may be the remainder of a long argument.
  const sourceStart =
    start +
    Math.max(
      0,
      lines.slice(start, markedIndex).findIndex(({ text }) => text.trim() === ""),
    );
  while (/^(?:\w+ = | +\S)/.test(lines[start - 1]?.text ?? "")) start--;
  const isText = ({ kind }: Line): boolean => kind !== "blank";
  return {
    arguments: lines.slice(start, sourceStart).filter(isText),
    source: lines.slice(sourceStart, markedIndex).filter(isText),
    trailer: lines.slice(markedIndex + 1, locationIndex).filter((line) => isText(line) && !line.text.startsWith("E")),
    location: lines[locationIndex] as Line,
  };
}

function shortenListing(document: Document, listing: Listing, seenLocations: Set<string>): void {
  const { source, trailer, location } = listing;
  for (const line of [...listing.arguments, ...source, ...trailer])
    if (line.kind !== "pointer") setLineKind(line, "source");
  setLineKind(location, "frame");
  if (isLibraryLocation(location.text)) {
    omitLines(document, [...listing.arguments, ...source], { ...LIBRARY_FRAMES, mergeDistance: 0 });
    return;
  }
  // The continuation of a long value is part of a representation that the runner has already abbreviated.
  const omittedValues = listing.arguments.filter(({ text }) => !/^\w+ = /.test(text) || /^\w+ = <[^,]*>$/.test(text));
  omitLines(document, omittedValues, { ...SOURCE_CONTEXT, label: "argument values" });
  const isRepeated = seenLocations.has(location.text);
  seenLocations.add(location.text);
  const definitionIndex = isRepeated ? -1 : source.findIndex(({ text }) => /^\s*(?:async )?def /.test(text));
  const keptCount = isRepeated
    ? 0
    : KEPT_LINES_ABOVE[source[definitionIndex]?.text.includes("def test") ? "test" : "callee"];
  const docstringEnd = source.findLastIndex(({ text }) => text.includes('"""')) + 1;
  const keptStart = Math.max(docstringEnd, source.length - keptCount);
  const omitted = source.filter((_, index) => index < keptStart && index > definitionIndex);
  omitLines(document, omitted, { ...SOURCE_CONTEXT, mergeDistance: 0 });
}
