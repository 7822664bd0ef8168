import { BAR_WIDTH, FIGURE_HEADINGS, formatFigures, formatShare, formatTokens } from "../stats/display.ts";
import {
  formatBold,
  formatCount,
  formatDim,
  formatFigureTable,
  formatPlural,
  sanitizeName,
} from "../system/terminal.ts";
import type { ConversationGroup } from "./conversations.ts";
import type { TranscriptSource } from "./sources.ts";
import type { Survey } from "./survey.ts";

const MAX_ROWS = 10;

/** The survey for a terminal. */
export function formatSurvey(survey: Survey, conversations: ConversationGroup[], sources: TranscriptSource[]): string {
  const { total, hosts, rules, candidates } = survey;
  const sections =
    total.outputs === 0
      ? [formatEmptySurvey(survey, sources)]
      : [
          formatHeadline(survey),
          formatBreakdown(survey),
          formatFigureTable(["HOST", ...FIGURE_HEADINGS], hosts.map(formatFigures)),
          rules.length > 0 &&
            formatFigureTable(["RULE", ...FIGURE_HEADINGS], rules.slice(0, MAX_ROWS).map(formatFigures)),
          candidates.length > 0 && formatCandidates(survey),
        ];
  return [
    ...sections,
    conversations.length > 0 && formatConversations(conversations),
    listNotes(survey).map(formatDim).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function formatEmptySurvey({ read }: Survey, sources: TranscriptSource[]): string {
  if (read.transcripts > 0) return `No shell output to replay in ${formatPlural(read.transcripts, "transcript")}.`;
  const locations = sources.map(({ host, folder }) => [host.name, folder]);
  return `Found no transcripts.\n\n${formatFigureTable(["LOOKED FOR", ""], locations)}`;
}

function formatHeadline({ total: { saved, tokensIn, outputs }, read }: Survey): string {
  const share = formatShare(saved, tokensIn).replace("-", "");
  const amount = `about ${formatTokens(Math.abs(saved))} of ${formatTokens(tokensIn)} tokens`;
  return [
    formatBold(`pith would have ${saved < 0 ? "added" : "removed"} ${share} of shell output: ${amount}`),
    `Net of all it adds, from ${formatPlural(outputs, "output")} in ${formatPlural(read.transcripts, "transcript")}, as the hosts showed them.`,
  ].join("\n");
}

/** The rows that are not indented add up to all that the model read. */
function formatBreakdown({ total, fates: { shortened, deliberate, unrecognised, partial }, reasons }: Survey): string {
  const row = (name: string, tokens: number, mark = "█"): string[] => {
    const cells = Math.round((BAR_WIDTH * tokens) / total.tokensIn);
    const drawn = mark.repeat(Math.max(0, Math.min(BAR_WIDTH, cells)));
    return [name, formatTokens(tokens), formatShare(tokens, total.tokensIn), drawn];
  };
  const rows = [
    row("Removed", shortened.saved, "░"),
    row("Kept of what it shortens", shortened.tokensOut),
    row("Left alone on purpose", deliberate.tokensIn),
    ...reasons.slice(0, 4).map(({ name, tokensIn }) => row(`  ${sanitizeName(name)}`, tokensIn, "")),
    row("Nothing found to cut", unrecognised.tokensIn),
    ...(partial.outputs > 0 ? [row("Already cut by the host", partial.tokensIn)] : []),
    ...(partial.saved < 0 ? [row("  pith would add to that", -partial.saved, "+")] : []),
  ];
  return formatFigureTable(["SHELL OUTPUT", "TOKENS", "SHARE", ""], rows);
}

function formatConversations(groups: ConversationGroup[]): string {
  const rows = groups.map(({ name, conversations, withoutPith, withCompaction, withPruning }) => [
    name,
    formatCount(conversations),
    formatShare(withoutPith - withCompaction, withoutPith),
    formatShare(withoutPith - withPruning, withoutPith),
  ]);
  return [
    formatBold("Share of whole conversations' modelled cost that pith would have saved"),
    formatFigureTable(["HOST", "CONVERSATIONS", "COMPACTION", "WITH PRUNING"], rows),
    formatDim('Net of cache rewrites and likely re-reads. "pith install HOST --with prune" turns pruning on.'),
  ].join("\n");
}

function formatCandidates({ total, candidates }: Survey): string {
  const rows = candidates
    .slice(0, MAX_ROWS)
    .map(({ name, outputs, tokensOut }) => [
      name,
      formatCount(outputs),
      formatTokens(tokensOut),
      formatShare(tokensOut, total.tokensIn),
    ]);
  return formatFigureTable(["WOULD GAIN MOST FROM A RULE", "OUTPUTS", "TOKENS LEFT", "SHARE"], rows);
}

function listNotes({ total, fates, skipped }: Survey): string[] {
  return [
    total.outputs > 0 && "Tokens are estimates. Any read of a saved original would lessen the saving.",
    fates.partial.outputs > 0 &&
      "Where the host had cut an output, no saving is claimed, and pith may add more than shown.",
    skipped.compacted > 0 && `Left out ${formatPlural(skipped.compacted, "output")} of pith's own: see "pith stats".`,
    skipped.repeated > 0 && `Left out ${formatPlural(skipped.repeated, "repeat")} of a call that was recorded before.`,
    skipped.rows > 0 && `Skipped ${formatPlural(skipped.rows, "row")}: truncated, too long or not understood.`,
    skipped.files > 0 && `Skipped ${formatPlural(skipped.files, "file")} that could not be read.`,
  ].filter((note) => note !== false);
}
