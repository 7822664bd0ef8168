/**
 * Where a host's edit tools do more, or less, than their arguments say. Previews follow these, so that they show what
 * will be written. Without any, an edit keeps the file's byte-order mark and line endings, a write gives exactly its
 * content, and a patch keeps its context as the file has it and ends the file with a newline.
 */
export type EditHabit =
  /** Replacing text with nothing also removes a line break that follows it. */
  | "deletion-takes-line-break"
  /** The same, but only where the text began its line. */
  | "deletion-takes-emptied-line"
  /** Where straight quotes matched curly ones, the replacement's quotes are curled. */
  | "replacement-curls-quotes"
  /** In a replace-all, `$&` and its kin are expanded as JavaScript does. */
  | "replace-all-expands-dollars"
  /** A replacement in a file with both kinds of line end leaves it with one. */
  | `mixed-ends-become-${"crlf" | "lf" | "commoner"}`
  | "write-keeps-bom"
  | "write-keeps-crlf"
  | "write-adds-final-newline"
  | "patch-keeps-missing-newline"
  /** Context is written as the patch spells it, so with LF, and one blank line at the file's end is lost. */
  | "patch-rewrites-context"
  | "patch-ignores-end-marker"
  /** Lines without context go below their `@@` line, or at the top. Default: at the end. */
  | "patch-inserts-at-anchor";
