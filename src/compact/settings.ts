import { defineInteger, defineSection } from "../settings/section.ts";

const MB = 1024 * 1024;

export default defineSection({
  name: "compact",
  settings: {
    /** The most characters shown for one command. A host that cuts sooner lowers it. */
    budget: defineInteger(20_000, 1000),
    /** The most bytes saved of one command's output. */
    maxCaptureBytes: defineInteger(256 * MB),
    /** How long saved originals are kept. */
    keepHours: defineInteger(48, 1),
    /** The most bytes that all saved originals take together. */
    keepBytes: defineInteger(1024 * MB),
  },
  projectKeys: ["budget"],
});

export const RAW_FLAG_REASON = "raw output was asked for";

export function isRawRequested(): boolean {
  return !["", "0", "false"].includes(process.env.PITH_RAW ?? "");
}
