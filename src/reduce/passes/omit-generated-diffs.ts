import { type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

const LOCKFILE = /(?:[./-]lock(?:\.json|\.yaml|\.hcl|b|file)?|\/go\.sum|shrinkwrap\.json|\/Package\.resolved)$/;
const GENERATED_FILE = /\.(?:min\.(?:js|css)|(?:js|css)\.map|pb\.go|generated\.\w+)$|_pb2\.py$/;
/** A change of this size costs little, and may be the purpose of the diff. */
const MAX_SMALL_DIFF = { lineCount: 30, lineChars: 500 };

/** Omits the hunks of lockfiles and generated files, unless the command names the file. */
export default {
  name: "omit-generated-diffs",
  lossless: false,
  run(document, { command }) {
    for (const { path, hunkLines } of findFileDiffs(document.lines)) {
      const label = LOCKFILE.test(`/${path}`) ? "lockfile hunks" : GENERATED_FILE.test(path) ? "a generated file" : "";
      if (!label || command.argv.some((argument) => argument.length > 3 && path.endsWith(argument))) continue;
      const isSmall =
        hunkLines.length <= MAX_SMALL_DIFF.lineCount &&
        hunkLines.every(({ text }) => text.length < MAX_SMALL_DIFF.lineChars);
      if (!isSmall) omitLines(document, hunkLines, { reason: "generated", label });
    }
  },
} satisfies Pass;

function findFileDiffs(lines: readonly Line[]): { path: string; hunkLines: Line[] }[] {
  const files: { path: string; hunkLines: Line[] }[] = [];
  for (const line of lines) {
    if (line.role === "diff-file") files.push({ path: "", hunkLines: [] });
    const file = files.at(-1);
    if (!file || !line.role?.startsWith("diff-")) continue;
    if (line.heading) file.hunkLines.push(line);
    else if (/^(?:---|\+\+\+) (?!\/dev\/null)/.test(line.text)) file.path = line.text.slice(4).split("\t")[0] as string;
  }
  return files;
}
