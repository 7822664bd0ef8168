import { getIndent, type Line } from "../document.ts";
import { COMPILE_COMMAND_FORMATS, DIAGNOSTIC_CONTEXT_FORMATS } from "../formats/build-tools.ts";
import { combineFormats } from "../formats/format.ts";

/** `a.c:3:7: message`, `a.ts(3,7): message`, `a.py:3: message` or `A.csproj : message`, with a message of several words. */
export const DIAGNOSTIC =
  /^([^\s:(]{1,300}\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)|(?<=proj)(?= : )))(?: ?: | - | (?=[A-Z]+\d|error |warning ))(?!note:|in )(\S+ \S.{15,})$/;
/** A location on its own line under the message. */
const ARROW_LOCATION = /^ +--> (\S+:\d+:\d+)$/;
const DIAGNOSTIC_CONTEXT = combineFormats(DIAGNOSTIC_CONTEXT_FORMATS);
const COMPILE_COMMAND = combineFormats(COMPILE_COMMAND_FORMATS);

export interface Diagnostic {
  line: Line;
  location: string;
  /** The message and the details under it. */
  message: string;
  /** The lines under `line` that belong to it. */
  body: Line[];
  /** The lines of `body` that show source. */
  excerpt: Set<Line>;
  /** The line under which its other locations are listed. */
  anchor: Line;
}

export function isDiagnosticContext({ text }: Line): boolean {
  return DIAGNOSTIC_CONTEXT.test(text);
}

export function isCompileCommand({ text }: Line): boolean {
  return text.includes(" -c ") && COMPILE_COMMAND.test(text.slice(0, 2000));
}

export function parseDiagnostic(lines: readonly Line[], index: number): Diagnostic | undefined {
  const line = lines[index] as Line;
  const below = lines[index + 1]?.text ?? "";
  const arrowLocation = below.includes("--> ") ? ARROW_LOCATION.exec(below)?.[1] : undefined;
  const [, location = arrowLocation, title = line.text] =
    (arrowLocation ? undefined : DIAGNOSTIC.exec(line.text)) ?? [];
  if (location === undefined) return undefined;
  let end = index + 1;
  for (let next = lines[end]; next && next.text.trim() !== ""; next = lines[++end]) {
    const continuesBody = next.kind === "source" || (arrowLocation && /^(?:help|note|\d+ )/.test(next.text));
    if (getIndent(next) === 0 && !continuesBody) break;
  }
  const body = lines.slice(index + 1, end);
  const isPythonWarning = /\.py:\d+: \w+Warning: /.test(line.text);
  const excerpt = new Set(body.filter((each, index) => isPythonWarning || isExcerptLine(each, body[index + 1])));
  const details = body.slice(arrowLocation ? 1 : 0).filter((each) => !excerpt.has(each));
  const message = [title, ...details.map(({ text }) => text)].join("\n");
  return { line, location, message, body, excerpt, anchor: (arrowLocation ? body[0] : body.at(-1)) ?? line };
}

/** A line of source that is numbered or above a caret, or carets without a label. */
function isExcerptLine({ kind, text }: Line, below: Line | undefined): boolean {
  return kind === "source" || (kind === "pointer" && !/[a-z]/.test(text)) || /^\s*\^[\s~^]*$/.test(below?.text ?? "");
}
