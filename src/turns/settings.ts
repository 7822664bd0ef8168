import { defineBoolean, defineInteger, defineSection, type Section } from "../settings/section.ts";

const MB = 1024 * 1024;

const section = defineSection({
  name: "turns",
  settings: {
    /** Whether to list the first line of each prompt, with its secrets masked. */
    prompts: defineBoolean(true),
    /** A larger file is listed, but not stored. */
    maxFileBytes: defineInteger(10 * MB, 1),
    /** How long a turn is kept. */
    keepDays: defineInteger(30, 1),
    /** The most bytes that one work tree's store takes. */
    keepBytes: defineInteger(2048 * MB, 1),
    /** How long a hook may take before it aborts its snapshot. */
    deadlineMs: defineInteger(5000, 1),
  },
});

export type Settings = typeof section extends Section<infer Values> ? Values : never;
export default section;
