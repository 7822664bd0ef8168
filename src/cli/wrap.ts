import { defineCommand } from "citty";
import { WRAP_FLAGS } from "../run/wrap.ts";

// Only the help: main.ts runs the command itself.
export default defineCommand({
  meta: { name: "wrap", description: "Run a command and shorten its output: pith wrap -- npm test" },
  args: {
    ...WRAP_FLAGS,
    command: { type: "positional", description: "The program and its arguments. For a pipe, use bash -c '…'" },
  },
});
