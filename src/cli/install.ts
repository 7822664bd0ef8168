import { defineCommand } from "citty";
import { UserError } from "../system/errors.ts";
import { editArgs, parseInstallOptions, printResults } from "./_install.ts";

export default defineCommand({
  meta: { name: "install", description: "Set up hosts to call pith; run it again to repair or to change features" },
  args: {
    hosts: { type: "positional", required: false, description: "Names from pith hosts. Default: those found here" },
    with: { type: "string", valueHint: "features", description: "Also turn on preview, turns, prune or compact" },
    without: { type: "string", valueHint: "features", description: "Turn these off; the others stay as they are" },
    rewrite: { type: "boolean", description: "Compact by wrapping commands, where a host has no other way" },
    ...editArgs,
  },
  async run({ args, rawArgs }) {
    const { parseFeatureOptions } = await import("../host/features.ts");
    const { installHost } = await import("../host/install.ts");
    const { chooseHosts } = await import("../host/list.ts");
    const { isHostPresent } = await import("../host/target.ts");

    const featureOptions = parseFeatureOptions(
      collectFlagValues(rawArgs, "--with"),
      collectFlagValues(rawArgs, "--without"),
      !!args.rewrite,
    );
    const hosts = await chooseHosts(args._, isHostPresent);
    if (hosts.length === 0) throw new UserError('found no host on this machine; name one from "pith hosts"');
    const results = hosts.map((host) => installHost(host, featureOptions, parseInstallOptions(args)));
    printResults(results, args, "install");
    // A host that was named and got nothing is a failure. One that was merely found is not.
    const installedNothing = results.filter(({ active, changed }) => active.length === 0 && changed === 0);
    if (installedNothing.length === results.length || (args._.length > 0 && installedNothing.length > 0))
      process.exitCode = 1;
  },
});

/** citty keeps only the last value of a flag that is repeated. */
function collectFlagValues(rawArgs: string[], flag: string): string {
  const words = rawArgs.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  return words.filter((_, index) => words[index - 1] === flag).join(",");
}
