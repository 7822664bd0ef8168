import { splitIntoGroups } from "../../system/collections.ts";
import { splitIntoParagraphs } from "../analysis/sections.ts";
import { VARIABLE } from "../analysis/template.ts";
import { annotateLine, type Line, omitBlock } from "../document.ts";
import type { Pass } from "../pass.ts";

/** The first line of a thread in a dump of Go or the JVM. */
const THREAD_HEADER = /^(?:goroutine \d+ |"[^"]+" #\d+ )/;
/** Threads that wait at one location differ in their arguments' addresses and their parent. A `<lock>` is significant. */
const THREAD_SPECIFIC = /(?<!<)0x[\da-f]+|(?<= in goroutine )\d+$/g;
/** Fewer threads than this may be the parties to a deadlock. */
const MIN_THREAD_COUNT = 6;

/** Of the threads in a dump that have one state and one stack, keeps the first and the last. */
export default {
  name: "omit-identical-threads",
  lossless: false,
  appliesTo: ({ lines }) => lines.some(({ text }) => THREAD_HEADER.test(text)),
  run(document) {
    const threads = splitIntoParagraphs(document.lines).filter(
      (paragraph) => THREAD_HEADER.test((paragraph[0] as Line).text) && paragraph.some(({ kind }) => kind === "frame"),
    );
    for (const identical of splitIntoGroups(threads, getStateAndStack)) {
      for (const thread of identical.length < MIN_THREAD_COUNT ? [] : identical.slice(1, -1)) {
        for (const line of thread.slice(1)) annotateLine(line, { itemCount: 0 });
        omitBlock(document, thread, {
          reason: "duplicate",
          label: "threads of a stack shown above",
          isCountable: true,
        });
      }
    }
  },
} satisfies Pass;

function getStateAndStack(thread: readonly Line[]): string {
  const [header = "", ...stack] = thread.map(({ text }) => text.replace(THREAD_SPECIFIC, ""));
  return [header.replace(VARIABLE, "0"), ...stack].join("\n");
}
