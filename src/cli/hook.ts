import { defineCommand } from "citty";

// Only the help: main.ts runs the command itself.
export default defineCommand({
  meta: { name: "hook", description: "What hosts call, with a payload on stdin; pith install sets it up" },
  args: {
    host: { type: "positional", description: "A name from pith hosts" },
    event: { type: "positional", required: false, description: "For hosts whose payloads do not name their event" },
    with: {
      type: "string",
      valueHint: "features",
      description: "Of compact, preview, turns and prune. Default: compact",
    },
  },
});
