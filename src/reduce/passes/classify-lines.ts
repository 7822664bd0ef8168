import { runsTests } from "../../source/test-command.ts";
import { classifyLine, getLineContent } from "../analysis/classify.ts";
import { isVisible, setLineKind } from "../document.ts";
import { combineFormats } from "../formats/format.ts";
import { TEST_RUN_FORMATS } from "../formats/test-runners.ts";
import type { Pass } from "../pass.ts";

const TEST_RUN = combineFormats(TEST_RUN_FORMATS);

/** Determines whether the output is a test run, and assigns a kind to each visible line. */
export default {
  name: "classify-lines",
  lossless: true,
  run(document, { command, stream }) {
    const { lines } = document;
    document.isTestRun =
      stream?.history.isTestRun ||
      runsTests(command) ||
      lines.findLastIndex(({ text }) => TEST_RUN.test(getLineContent(text).trimStart())) >= 0;
    for (const line of lines) {
      if (line.kind !== "plain") continue;
      if (isVisible(line)) setLineKind(line, classifyLine(line.text, document.isTestRun));
      else if (line.text.trim() === "" && line.omission?.reason !== "over-budget") setLineKind(line, "blank");
    }
  },
} satisfies Pass;
