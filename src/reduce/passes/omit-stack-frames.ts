import { splitIntoRuns } from "../../system/collections.ts";
import { LIBRARY_FRAMES, SOURCE_CONTEXT } from "../analysis/causes.ts";
import {
  type Frame,
  findStackTraces,
  isFrameworkLocation,
  isLibraryLocation,
  isRuntimeLocation,
} from "../analysis/frames.ts";
import { type Document, isVisible, type Line, omitLines, setLineKind, setLineText } from "../document.ts";
import type { Pass } from "../pass.ts";

/** A trace without a frame of the project keeps this many of its innermost frames. */
const MIN_KEPT_FRAMES = 2;
/** This many of the project's frames at each end of a trace keep their source. */
const FRAMES_WITH_SOURCE = 2;
/** This many calls stay at each end of a recursion, to show how its arguments change. */
const RECURSION_END_CALLS = 3;
/** A debugger's frames differ in their numbers and arguments. The return address identifies the call site. */
const RETURN_ADDRESS = /^\s*#\d+ +(0x[\da-f]+) /;

/** In the middle of a deep trace, a file's name and directory identify it. */
const PYTHON_LOCATION = /^ {2}File "(?:[^"]*\/)?([^"/]+\/[^"/]+)", line (\d+), in /;
const MIN_SHORTENED_FRAMES = 3;

/** Reduces each stack trace to the project's frames, the test's frame and the frame that failed. */
export default {
  name: "omit-stack-frames",
  lossless: false,
  run(document) {
    const seenLocations = new Set<string>();
    for (const frames of findStackTraces(document.lines)) {
      // A frame's source or function name may contain words such as "error" without reporting one.
      for (const { lines, location } of frames) {
        for (const line of lines)
          if (line !== location && line.kind !== "pointer" && line.kind !== "blank") setLineKind(line, "plain");
      }
      const ownFrames = frames.filter(({ location }) => !isLibraryLocation(location.text));
      omitLibraryFrames(document, frames, ownFrames);
      omitRecursion(document, ownFrames);
      omitSeenFrames(document, ownFrames, seenLocations);
      omitFrameSource(document, ownFrames);
    }
  },
} satisfies Pass;

function omitLibraryFrames(document: Document, frames: readonly Frame[], ownFrames: readonly Frame[]): void {
  const failedFrame = frames.find(({ location }) => !isFrameworkLocation(location.text));
  // If that is in the runtime, the package that called it is needed too.
  const callingFrame = frames.find(({ location }) => !isRuntimeLocation(location.text));
  const kept = new Set([
    failedFrame,
    callingFrame,
    ...(ownFrames.length > 0 ? ownFrames : frames.slice(0, MIN_KEPT_FRAMES)),
  ]);
  omitLines(
    document,
    frames.flatMap((frame) => (kept.has(frame) ? [] : frame.lines)),
    LIBRARY_FRAMES,
  );
}

function omitRecursion(document: Document, frames: readonly Frame[]): void {
  if (frames.length <= 2 * RECURSION_END_CALLS) return;
  for (const calls of splitIntoRuns(
    frames,
    ({ location }) => RETURN_ADDRESS.exec(location.text)?.[1] ?? location.text,
  )) {
    const lines = calls.slice(RECURSION_END_CALLS, -RECURSION_END_CALLS).flatMap((frame) => frame.lines);
    omitLines(document, lines, { reason: "duplicate", label: "recursive calls" });
  }
}

/** Omits the frames that an earlier trace has shown, except the innermost and the outermost. */
function omitSeenFrames(document: Document, frames: readonly Frame[], seenLocations: Set<string>): void {
  const middleFrames = frames.length > FRAMES_WITH_SOURCE + 1 ? frames.slice(1, -1) : [];
  const lines = middleFrames.flatMap(({ location, lines }) => (seenLocations.has(location.text) ? lines : []));
  omitLines(document, lines, { ...LIBRARY_FRAMES, reason: "duplicate", label: "frames shown above" });
  for (const { location } of frames) seenLocations.add(location.text);
}

/** Omits the source of the frames in the middle of a trace, and the carets under any call. */
function omitFrameSource(document: Document, frames: readonly Frame[]): void {
  const getSource = ({ lines, location }: Frame): Line[] => lines.slice(lines.indexOf(location) + 1);
  const middleFrames = frames.slice(FRAMES_WITH_SOURCE, -FRAMES_WITH_SOURCE);
  // A CI log is searched for whole paths.
  const shortened = document.isCiLog
    ? []
    : middleFrames.filter((frame) => PYTHON_LOCATION.test(frame.location.text) && getSource(frame).some(isVisible));
  if (shortened.length >= MIN_SHORTENED_FRAMES) {
    omitLines(document, shortened.flatMap(getSource), {
      ...SOURCE_CONTEXT,
      label: "source and leading directories",
      isRequired: true,
    });
    for (const { location } of shortened) setLineText(location, location.text.replace(PYTHON_LOCATION, "  $1:$2 in "));
  }
  // A syntax error's location has no function, and only its caret gives the column.
  const carets = frames
    .flatMap((frame) => (frame.location.text.includes(" in ") ? getSource(frame) : []))
    .filter(({ kind }) => kind === "pointer");
  omitLines(document, [...middleFrames.flatMap(getSource), ...carets], SOURCE_CONTEXT);
}
