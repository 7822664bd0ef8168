import { defineBoolean, defineSection } from "../settings/section.ts";

export default defineSection({
  name: "stats",
  settings: {
    /** Whether each command's counts are stored for `pith stats`. */
    enabled: defineBoolean(true),
  },
});
