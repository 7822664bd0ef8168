export interface Outline {
  /** Such as `12 class Parser`. */
  entries: string[];
  /** The numbers are those that the tool printed. Otherwise they count from `firstLineNumber`. */
  isNumbered: boolean;
}

/** A line number that a tool printed: `  12\t`, `12→`, `12: ` or `12| `. */
const LINE_NUMBER = String.raw` {0,8}(\d{1,9})(?:\t|→|[:|] ?)`;
const NUMBERED_LINES = new RegExp(`^${LINE_NUMBER}.*\\r?\\n${LINE_NUMBER}`, "m");
/** The top level of a file, or one level below it. */
const INDENT = String.raw`(?:\t|  |    )?`;
const MODIFIERS = String.raw`(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|abstract|final|async|unsafe|override|open|data|sealed|declare) ){0,5}`;
const KEYWORDS = String.raw`(?:func|fn|fun|defp?|function\*?|class|interface|struct|enum|trait|impl|type|module|defmodule|namespace|object|record|protocol|extension)`;
const DECLARATION_FORMATS = [
  String.raw`${INDENT}${MODIFIERS}(${KEYWORDS}[ <][\w(].{0,160})`,
  String.raw`(?:export |pub )?((?:const|var|let) \w.{0,80})`,
  // A C-style function or a method, which has no keyword.
  String.raw`${INDENT}${MODIFIERS}(?!(?:if|for|while|switch|catch|return|else|try|with|go|defer|case|await)\b)(\w[\w<>[\]*&:, ]{0,80}\()[^()\n]{0,200}\)[\w<>[\]|:, ]{0,80} \{$`,
];
const DECLARATION = DECLARATION_FORMATS.join("|");
const HEADING = String.raw`(#{1,3} \S.{0,80})`;
// Bun compiles only a constant pattern ahead of time. Starting at a newline lets it skip to the next line, unlike `^`.
const NUMBERED_DECLARATIONS = new RegExp(`\\n${LINE_NUMBER}(?:${DECLARATION})`, "gm");
const DECLARATIONS = new RegExp(`\\n()(?:${DECLARATION})`, "gm");
const NUMBERED_HEADINGS = new RegExp(`\\n${LINE_NUMBER}${HEADING}`, "gm");
const HEADINGS = new RegExp(`\\n()${HEADING}`, "gm");

/** Returns the declarations in a file's text, or the headings in Markdown, each behind its line number. */
export function buildOutline(text: string, isMarkdown: boolean, firstLineNumber: number): Outline {
  const isNumbered = NUMBERED_LINES.test(text.slice(0, 1000));
  const [numberedPattern, plainPattern] = isMarkdown
    ? [NUMBERED_HEADINGS, HEADINGS]
    : [NUMBERED_DECLARATIONS, DECLARATIONS];
  const pattern = isNumbered ? numberedPattern : plainPattern;
  const entries: string[] = [];
  let [lineNumber, lineStart] = [firstLineNumber, 0];
  for (const match of `\n${text}`.matchAll(pattern)) {
    for (; !isNumbered && lineStart < match.index; lineNumber++) lineStart = text.indexOf("\n", lineStart) + 1;
    const line = match[2] ?? match[3] ?? match[4] ?? "";
    entries.push(`${match[1] || lineNumber} ${isMarkdown ? line : getDeclaredName(line)}`);
  }
  return { entries, isNumbered };
}

/** Drops parameters, types and values. Go's `func (s *Server) Start(` becomes `func Server.Start`. */
function getDeclaredName(declaration: string): string {
  const named = declaration.startsWith("func (") ? declaration.replace(/\([^)]*?(\w+)\) /, "$1.") : declaration;
  return named.replace(/(?:\(| ?[{=;]| ?:(?: |$)).*/, "");
}
