import { printsData } from "../source/command.ts";
import type { Document } from "./document.ts";
import { parseDocument } from "./input/parse-document.ts";
import { isOverBudget, type Pass, type PassContext } from "./pass.ts";
import applyRules from "./passes/apply-rules.ts";
import classifyLines from "./passes/classify-lines.ts";
import fitBudget from "./passes/fit-budget.ts";
import fitGroups from "./passes/fit-groups.ts";
import fitSuccessfulBuild from "./passes/fit-successful-build.ts";
import fitTable from "./passes/fit-table.ts";
import groupFileErrors from "./passes/group-file-errors.ts";
import groupLintProblems from "./passes/group-lint-problems.ts";
import groupMatches from "./passes/group-matches.ts";
import groupPaths from "./passes/group-paths.ts";
import groupTree from "./passes/group-tree.ts";
import joinTestUnits from "./passes/join-test-units.ts";
import markDiffs from "./passes/mark-diffs.ts";
import markJson from "./passes/mark-json.ts";
import mergeDiagnostics from "./passes/merge-diagnostics.ts";
import mergeWarningParagraphs from "./passes/merge-warning-paragraphs.ts";
import omitCompileCommands from "./passes/omit-compile-commands.ts";
import omitCompiledFiles from "./passes/omit-compiled-files.ts";
import omitDuplicates from "./passes/omit-duplicates.ts";
import omitFunctionListings from "./passes/omit-function-listings.ts";
import omitGeneratedDiffs from "./passes/omit-generated-diffs.ts";
import omitIdenticalThreads from "./passes/omit-identical-threads.ts";
import omitPassingTests from "./passes/omit-passing-tests.ts";
import omitProgress from "./passes/omit-progress.ts";
import omitRepeatedDiagnostics from "./passes/omit-repeated-diagnostics.ts";
import omitRepeatedReports from "./passes/omit-repeated-reports.ts";
import omitSourceContext from "./passes/omit-source-context.ts";
import omitStackFrames from "./passes/omit-stack-frames.ts";
import omitTestHeadings from "./passes/omit-test-headings.ts";
import omitUnchangedValues from "./passes/omit-unchanged-values.ts";
import outlineJson from "./passes/outline-json.ts";
import poolPassingTests from "./passes/pool-passing-tests.ts";
import protectLines from "./passes/protect-lines.ts";
import restoreSelectedTests from "./passes/restore-selected-tests.ts";
import restoreSmallOmissions from "./passes/restore-small-omissions.ts";
import shortenCommitHeaders from "./passes/shorten-commit-headers.ts";
import shortenLogPrefixes from "./passes/shorten-log-prefixes.ts";
import shortenLongListing from "./passes/shorten-long-listing.ts";
import shortenRules from "./passes/shorten-rules.ts";
import summarizePassingLogs from "./passes/summarize-passing-logs.ts";
import summarizeSimilar from "./passes/summarize-similar.ts";

/** Restricts a noise pass: requested data has no noise, so it is reduced only past the budget. */
function skipForData(pass: Pass): Pass {
  return {
    ...pass,
    appliesTo: (document, context) =>
      (!printsData(context.command) || isOverBudget(document, context)) &&
      (pass.appliesTo?.(document, context) ?? true),
  };
}

/** The only place that states the order of the passes. Each comment gives a dependency. */
export const PASSES: readonly Pass[] = [
  // First, because an output that is one JSON document needs no other pass.
  outlineJson,
  // These three precede every pass that omits, since data lines and protected lines are exempt from omission.
  markDiffs,
  markJson,
  protectLines,
  // Needs the roles that mark-diffs assigns.
  omitGeneratedDiffs,
  // Precedes the general passes, so that a rule decides first and sees the lines as they were printed.
  applyRules,

  // Precedes grouping, which would merge the compiled files into rows.
  omitCompiledFiles,
  // Precedes group-matches, which would take `grep: file: message` for a match.
  groupFileErrors,
  groupMatches,
  shortenLongListing,
  // Precedes group-paths, which would take a tree's leaves for paths.
  groupTree,
  groupPaths,
  // Needs the row groups that group-matches and group-paths record.
  fitGroups,
  // Precedes classify-lines, which would take a commit's subject for an error.
  skipForData(shortenCommitHeaders),

  // Every later pass reads the kinds that this one assigns.
  classifyLines,
  ...[
    omitPassingTests,
    // Needs the passing tests omitted, by omit-passing-tests or by a rule.
    omitTestHeadings,
    // Precedes join-test-units, which restores the test of each log that stays.
    summarizePassingLogs,
    // These two undo omissions of the two passes above.
    restoreSelectedTests,
    joinTestUnits,
    omitProgress,
    omitCompileCommands,
    omitStackFrames,
    // Follows omit-stack-frames, whose omissions it replaces with one for the whole thread.
    omitIdenticalThreads,
    // Precedes omit-source-context, which would take a listing's carets for a numbered excerpt.
    omitFunctionListings,
    omitSourceContext,
    omitUnchangedValues,
    groupLintProblems,
    // Precedes merge-diagnostics, which then sees each location once.
    omitRepeatedDiagnostics,
    mergeDiagnostics,
    mergeWarningParagraphs,
    // Precedes omit-duplicates, which would omit the same lines with a vaguer label.
    omitRepeatedReports,
    omitDuplicates,
    // Follows every pass that omits or restores a test.
    poolPassingTests,
    // Follows the passes that recognise a line by its rule.
    shortenRules,
  ].map(skipForData),

  // These three run only past the budget, so they follow all passes that remove noise. The first has the smallest
  // budget. A table's rows are similar lines, so fit-table precedes summarize-similar.
  fitSuccessfulBuild,
  fitTable,
  summarizeSimilar,
  // Follows the passes that compare whole lines.
  shortenLogPrefixes,
  // Follows every pass whose omissions are optional.
  restoreSmallOmissions,
  // Last, because it guarantees the size of the result.
  fitBudget,
];

/** Parses the chunk in `context` and runs `passes` on it. */
export function runPipeline(context: PassContext, passes = PASSES): Document {
  const document = parseDocument(context.chunk.excerpts, context.firstLineNumber, context.noOmit);
  for (const pass of passes) {
    if ((context.noOmit && !pass.lossless) || pass.appliesTo?.(document, context) === false) continue;
    document.passName = pass.name;
    pass.run(document, context);
  }
  return document;
}
