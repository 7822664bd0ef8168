import { hasOutputKind } from "../../source/command.ts";
import { splitIntoChunks, splitIntoRuns } from "../../system/collections.ts";
import { createMergedLine, type Line, replaceRuns } from "../document.ts";
import type { Pass } from "../pass.ts";

/** The error format of Unix tools: `find: ‘/root’: Permission denied`. */
const FILE_ERROR = /^(\w+: (?:\w+ ){0,3})(\S+)(: [A-Z][\w ]{8,60})$/;
const MIN_GROUPED_COUNT = 4;
const FILES_PER_ROW = 12;

interface FileError {
  line: Line;
  prefix: string;
  file: string;
  suffix: string;
}

/** States an error once for all the consecutive files that have it. */
export default {
  name: "group-file-errors",
  lossless: true,
  appliesTo: (_, { command }) => hasOutputKind(command, "search") || hasOutputKind(command, "listing"),
  run(document) {
    replaceRuns(document, parseFileError, (errors) =>
      splitIntoRuns(errors, ({ prefix, suffix }) => prefix + suffix).flatMap((sameError) =>
        splitIntoChunks(sameError, sameError.length < MIN_GROUPED_COUNT ? 1 : FILES_PER_ROW).map(createRow),
      ),
    );
  },
} satisfies Pass;

function parseFileError(line: Line): FileError | undefined {
  const [, prefix, file, suffix] = (line.text.length < 400 && FILE_ERROR.exec(line.text)) || [];
  return prefix && file && suffix ? { line, prefix, file, suffix } : undefined;
}

function createRow(errors: FileError[]): Line {
  const { line, prefix, suffix } = errors[0] as FileError;
  if (errors.length === 1) return line;
  const sources = errors.map((error) => error.line);
  return createMergedLine(prefix + errors.map(({ file }) => file).join(", ") + suffix, sources, { kind: "plain" });
}
