import * as pathe from "pathe";

/** pathe reads a backslash as a separator, but only on Windows is it one. Elsewhere it may be part of a file's name. */
export const { basename, dirname, join, resolve }: Pick<typeof pathe, "basename" | "dirname" | "join" | "resolve"> =
  process.platform === "win32" ? pathe : process.getBuiltinModule("node:path");
