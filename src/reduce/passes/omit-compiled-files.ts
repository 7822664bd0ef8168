import { hasOutputKind } from "../../source/command.ts";
import { type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

const BINARY_MATCH =
  /^(?:Binary file .+\.(?:pyc|o|class|mo) matches|grep: .+\.(?:pyc|o|class|mo): binary file matches)$/;
const BYTECODE_PATH = /^\S*__pycache__\/[^\s/]+\.pyc$|^\S+\.(?:cpython|pypy)-[\w.-]+\.pyc$/;
/** A listing with a larger share of compiled files was a search for them. */
const MAX_COMPILED_SHARE = 0.8;

/** Omits Python's bytecode files from a listing, and the matches in compiled files from a search. */
export default {
  name: "omit-compiled-files",
  lossless: false,
  appliesTo: (_, { command }) => hasOutputKind(command, "search") || hasOutputKind(command, "listing"),
  run(document) {
    const isCompiled = ({ text }: Line): boolean =>
      BINARY_MATCH.test(text) || (text.endsWith(".pyc") && BYTECODE_PATH.test(text));
    const compiled = document.lines.filter(isCompiled);
    if (compiled.length > document.lines.length * MAX_COMPILED_SHARE) return;
    omitLines(document, compiled, { reason: "generated", label: "compiled files", isCountable: true });
  },
} satisfies Pass;
