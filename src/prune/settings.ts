import { defineBoolean, defineInteger, defineSection, type Section } from "../settings/section.ts";

const section = defineSection({
  name: "prune",
  settings: {
    /** A history with fewer characters is not pruned. */
    minHistoryChars: defineInteger(40_000),
    /** In the current turn, the results of this many latest model requests stay whole, and file reads twice as long. */
    keepRequests: defineInteger(4, 1),
    /** After this idle time the prompt cache counts as expired. Too low a value rewrites a cache that is still valid. */
    cacheSeconds: defineInteger(3600, 1),
    /** Prune at any time for a model that binds its thinking to the history, which discards that thinking. */
    discardThinking: defineBoolean(false),
    /** How long an original is kept after the last request that named it. */
    keepDays: defineInteger(14, 1, 3650),
  },
});

export default section;

export type PruneSettings = typeof section extends Section<infer Values> ? Values : never;
