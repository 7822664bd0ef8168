import { splitIntoGroups } from "../../system/collections.ts";
import { isCompileCommand } from "../analysis/diagnostics.ts";
import { isVisible, type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

const MIN_COMMAND_COUNT = 4;
/** An argument that names the source file, or a file derived from it. */
const FILE_ARGUMENT = /(?<= )[^-\s]\S*\.\w+['"`]?(?= |$)/g;

/** Of the echoed compiler invocations that differ only in their files, keeps the first and any that failed. */
export default {
  name: "omit-compile-commands",
  lossless: false,
  run(document) {
    const { lines } = document;
    const isCandidate = (line: Line, index: number): boolean =>
      isVisible(line) && isCompileCommand(line) && !lines[index - 1]?.text.startsWith("FAILED: ");
    for (const sameFlags of splitIntoGroups(lines.filter(isCandidate), ({ text }) => text.replace(FILE_ARGUMENT, ""))) {
      if (sameFlags.length < MIN_COMMAND_COUNT) continue;
      omitLines(document, sameFlags.slice(1), { reason: "progress", label: "compiler commands", isCountable: true });
    }
  },
} satisfies Pass;
