import { getIndent, type Line } from "../document.ts";
import { combineFormats } from "../formats/format.ts";
import {
  FRAMEWORK_PATH_FORMATS,
  PACKAGE_PATH_FORMATS,
  RUNTIME_PATH_FORMATS,
  TEST_FRAME_FORMATS,
} from "../formats/stack-traces.ts";
import { getLineContent } from "./classify.ts";

const PACKAGE_PATH = combineFormats(PACKAGE_PATH_FORMATS);
const RUNTIME_PATH = combineFormats(RUNTIME_PATH_FORMATS);
const FRAMEWORK_PATH = combineFormats(FRAMEWORK_PATH_FORMATS);
const TEST_FRAME = combineFormats(TEST_FRAME_FORMATS);

export interface Frame {
  /** The location line, and those that belong to it: the function's name above, or its source below. */
  lines: Line[];
  location: Line;
}

export function isRuntimeLocation(text: string): boolean {
  return RUNTIME_PATH.test(text) || isFrameworkLocation(text);
}

export function isFrameworkLocation(text: string): boolean {
  return FRAMEWORK_PATH.test(text);
}

/** A test's own frame is never library code, wherever the test is installed. */
export function isLibraryLocation(text: string): boolean {
  return (PACKAGE_PATH.test(text) || isRuntimeLocation(text)) && !TEST_FRAME.test(text);
}

/** Returns each stack trace in `lines`, with its innermost frame first. */
export function findStackTraces(lines: readonly Line[]): Frame[][] {
  const traces: Frame[][] = [];
  let previousEnd = -1;
  for (let index = 0; index < lines.length; index++) {
    const location = lines[index] as Line;
    if (location.kind !== "frame") continue;
    const [start, end] = getFrameExtent(lines, index);
    if (start > previousEnd) traces.push([]);
    traces.at(-1)?.push({ lines: lines.slice(Math.max(start, previousEnd), end), location });
    previousEnd = end;
    index = end - 1;
  }
  return traces.map((frames) => (isOutermostFirst((frames[0] as Frame).location) ? frames.reverse() : frames));
}

function isPythonFrame({ text }: Line): boolean {
  return text.includes('File "') || text.includes(": in ");
}

/** A Python traceback ends with the innermost frame. faulthandler's, which has no comma before "in", starts with it. */
function isOutermostFirst(location: Line): boolean {
  return isPythonFrame(location) && !/, line \d+ in /.test(location.text);
}

/** Python prints a call's source under its location. Go and Rust print its name above. */
function getFrameExtent(lines: readonly Line[], index: number): [start: number, end: number] {
  const location = lines[index] as Line;
  if (isPythonFrame(location)) {
    const getDepth = ({ text }: Line): number => getIndent({ text: getLineContent(text) });
    let end = index + 1;
    for (let next = lines[end]; next && next.kind !== "frame" && getDepth(next) > getDepth(location);)
      next = lines[++end];
    return [index, end];
  }
  const above = lines[index - 1];
  if (!above || above.kind === "frame") return [index, index + 1];
  const hasName = location.text.includes(".go:") ? /\)$|^created by /.test(above.text) : /^\s+\d+: /.test(above.text);
  return [hasName ? index - 1 : index, index + 1];
}
