import { defineCommand } from "citty";
import { formatArg } from "./_output.ts";

const loadActions = () => import("./_config.ts");

const keyArg = { type: "positional", required: true, description: "A setting, such as compact.budget" } as const;
const projectArg = { type: "boolean", description: "Edit this project's settings, not the user's" } as const;

export default defineCommand({
  meta: { name: "config", description: "Show each setting with its source, or get or set one" },
  args: { format: formatArg },
  default: "list",
  subCommands: {
    list: defineCommand({
      meta: { name: "list", description: "Show each effective setting and its source (the default)" },
      args: { format: formatArg },
      run: async ({ args }) => (await loadActions()).printSettings(args.format),
    }),
    get: defineCommand({
      meta: { name: "get", description: "Print the effective value of one setting" },
      args: { key: keyArg },
      run: async ({ args }) => (await loadActions()).printSetting(args.key),
    }),
    set: defineCommand({
      meta: { name: "set", description: "Write one setting to settings.json" },
      args: {
        key: keyArg,
        value: { type: "positional", required: true, description: "Its new value" },
        project: projectArg,
      },
      run: async ({ args }) => (await loadActions()).changeSetting(args.key, args.value, args.project),
    }),
    unset: defineCommand({
      meta: { name: "unset", description: "Remove one setting from settings.json" },
      args: { key: keyArg, project: projectArg },
      run: async ({ args }) => (await loadActions()).changeSetting(args.key, undefined, args.project),
    }),
  },
});
