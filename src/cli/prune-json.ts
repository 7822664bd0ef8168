import { defineCommand } from "citty";

// Only the help: main.ts runs the command itself.
export default defineCommand({
  meta: { name: "prune-json", description: "Replace a conversation's old tool results with stubs: JSON in, JSON out" },
  args: {
    file: {
      type: "positional",
      required: false,
      description: 'A request such as {"messages": [{"role": "user", "text": "…"}]}. Default: stdin',
    },
  },
});
