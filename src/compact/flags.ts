// The options that `wrap`, `reduce` and `reduce-json` share. Their names are tokenjuice's.

import { UserError } from "../system/errors.ts";
import { type FlagValues, parseCount } from "../system/flags.ts";
import type { PresentOptions } from "./present.ts";
import { RAW_FLAG_REASON } from "./settings.ts";

export const REDUCE_FLAGS = {
  raw: { type: "boolean", description: "Pass the output on unchanged" },
  full: { type: "boolean", description: "The same as --raw" },
  "no-omit": { type: "boolean", description: "Clean and regroup, but omit nothing" },
  "max-inline-chars": { type: "string", valueHint: "N", description: "The budget, in characters" },
  classifier: { type: "string", valueHint: "ID", description: "Apply this rule, whatever the command is" },
  store: { type: "boolean", description: "Save the original even if nothing is cut" },
  "store-dir": { type: "string", valueHint: "DIR", description: "With --store: also copy the original there" },
  source: { type: "string", valueHint: "NAME", description: "The caller's name in pith stats" },
  "no-stats": { type: "boolean", description: "Do not count this call in pith stats" },
  trace: { type: "boolean", description: "Explain which rules and passes made each cut, or why there is none" },
} as const;

export type ReduceFlags = FlagValues<typeof REDUCE_FLAGS>;

export function convertFlags(
  flags: ReduceFlags,
): Pick<PresentOptions, "trace" | "storeDirectory"> & { job: Partial<PresentOptions["job"]> } {
  const budget = parseCount("max-inline-chars", flags["max-inline-chars"]);
  if (budget === 0) throw new UserError("--max-inline-chars must be 1 or more, not 0");
  const { raw, full, classifier, store, source: statsSource, trace } = flags;
  return {
    job: {
      rawReason: raw || full ? RAW_FLAG_REASON : undefined,
      noOmit: flags["no-omit"],
      budget,
      classifier,
      store,
      statsSource,
    },
    trace,
    storeDirectory: flags["store-dir"],
  };
}
