import { splitIntoGroups } from "../../system/collections.ts";
import type { Line } from "../document.ts";
import { tokenizeLine } from "./fields.ts";
import { getLineTemplate } from "./template.ts";

/** The lines of one template. */
interface Variant {
  lines: Line[];
  tokens: string[];
}

/** Bounds the recursion of `splitVariants`, and so its time. */
const MAX_SPLIT_DEPTH = 6;

/** Returns the clusters of at least `minLineCount` lines of one kind that differ only in some fields, each in order. */
export function findClusters(lines: readonly Line[], minLineCount: number): Line[][] {
  const variants = splitIntoGroups(lines, (line) => line.kind + getLineTemplate(line)).map((sameTemplate) => ({
    lines: sameTemplate,
    tokens: tokenizeLine(getLineTemplate(sameTemplate[0] as Line)),
  }));
  const order = new Map(lines.map((line, index) => [line, index]));
  return splitIntoGroups(variants, ({ lines, tokens }) => `${lines[0]?.kind}${tokens.length}`)
    .flatMap((sameLength) => splitVariants(sameLength, minLineCount, 0))
    .map((cluster) => cluster.sort((a, b) => (order.get(a) as number) - (order.get(b) as number)));
}

/** Accepts `variants` as one cluster if at least half of their words are constant, and otherwise splits them. */
function splitVariants(variants: readonly Variant[], minLineCount: number, depth: number): Line[][] {
  const lines = variants.flatMap((variant) => variant.lines);
  if (lines.length < minLineCount) return [];
  let constantCount = 0;
  let varyingCount = 0;
  let bestSplit: Variant[][] = [];
  for (const [position, token] of (variants[0] as Variant).tokens.entries()) {
    const groups = splitIntoGroups(variants, ({ tokens }) => tokens[position]);
    if (groups.length === 1) {
      if (/[^\s\d!-@[-`{-~]/.test(token)) constantCount++;
      continue;
    }
    varyingCount++;
    if (getLargestLength(groups) > getLargestLength(bestSplit)) bestSplit = groups;
  }
  // A name beside numbers, as in the output of `du`, has no constant word.
  const hasOneName = varyingCount === 1 && (variants[0] as Variant).tokens.length > 1;
  if (constantCount >= varyingCount || hasOneName) return [lines];
  if (depth === MAX_SPLIT_DEPTH) return [];
  return bestSplit.flatMap((group) => splitVariants(group, minLineCount, depth + 1));
}

function getLargestLength(groups: readonly Variant[][]): number {
  return groups.reduce((largest, group) => Math.max(largest, group.length), 0);
}
