import { defineCommand } from "citty";
import { REDUCE_JSON_FLAGS } from "../compact/reduce-json.ts";

// Only the help: main.ts runs the command itself.
export default defineCommand({
  meta: { name: "reduce-json", description: "Shorten output for another program: JSON in, JSON out" },
  args: {
    file: {
      type: "positional",
      required: false,
      description: 'A request such as {"command": "npm test", "combinedText": "…", "exitCode": 1}. Default: stdin',
    },
    ...REDUCE_JSON_FLAGS,
  },
});
