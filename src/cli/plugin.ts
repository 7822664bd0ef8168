import { defineCommand } from "citty";
import { UserError } from "../system/errors.ts";

const loadActions = () => import("./_plugin.ts");

const nameArg = { type: "positional", required: true, description: "The host's name: a-z, 0-9 and hyphens" } as const;

export default defineCommand({
  meta: { name: "plugin", description: "Create and test an adapter for another host" },
  subCommands: {
    new: defineCommand({
      meta: { name: "new", description: "Write a working adapter, its types and a sample payload" },
      args: { name: nameArg },
      run: async ({ args }) => (await loadActions()).createPlugin(args.name),
    }),
    test: defineCommand({
      meta: { name: "test", description: "Print the event and the reply for each payload file" },
      args: {
        name: nameArg,
        payloads: { type: "positional", required: true, description: "JSON files as the host sends them" },
        event: { type: "string", description: "For a host whose payloads do not name their event" },
      },
      run: async ({ args }) => (await loadActions()).testPlugin(args.name, args._.slice(1), args.event),
    }),
  },
  run({ args }) {
    if (args._.length === 0)
      throw new UserError("give a subcommand: pith plugin new NAME, or pith plugin test NAME PAYLOAD");
  },
});
