import { expect, test } from "bun:test";
import { buildLines, reduceOutput } from "../support.ts";

const lockfileDiff = `diff --git a/yarn.lock b/yarn.lock\n--- a/yarn.lock\n+++ b/yarn.lock\n@@ -0,0 +1,60 @@\n${buildLines(60, () => '+  resolved "left-pad-1.3.0.tgz"')}`;

test("a lockfile's hunks are omitted", () => {
  expect(reduceOutput(lockfileDiff, { command: "git diff" }).text).toEndWith(
    "+++ b/yarn.lock\n[pith: 61 lines of lockfile hunks, lines 4-64]\n",
  );
});

test("a lockfile that the command names stays", () => {
  expect(reduceOutput(lockfileDiff, { command: "git diff yarn.lock" }).isChanged).toBe(false);
});
