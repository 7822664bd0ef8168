import { defineCommand } from "citty";
import type { Host } from "../host/contract/index.ts";
import { editArgs, parseInstallOptions, printResults } from "./_install.ts";

export default defineCommand({
  meta: { name: "uninstall", description: "Take pith's entries out of hosts' configuration, and leave the rest" },
  args: {
    hosts: { type: "positional", required: false, description: "Names from pith hosts. Default: all" },
    ...editArgs,
  },
  async run({ args }) {
    const { uninstallHost } = await import("../host/install.ts");
    const { chooseHosts } = await import("../host/list.ts");

    const { listHostNames } = await import("../host/load.ts");
    const { createHostFromManifest, listManifestNames } = await import("../host/drop-in/manifest.ts");
    // A project's files are often under version control, so they are edited only on request.
    const isDefault = (host: Host): boolean => !!args.project || !host.projectOnly;
    const deletedNames = listManifestNames().filter((name) => !listHostNames().includes(name));
    const names = args._.filter((name) => !deletedNames.includes(name));
    const hosts = [
      ...(args._.length > 0 && names.length === 0 ? [] : await chooseHosts(names, isDefault)),
      ...deletedNames.filter((name) => args._.length === 0 || args._.includes(name)).map(createHostFromManifest),
    ];
    const outcomes = hosts
      .map((host) => uninstallHost(host, parseInstallOptions(args)))
      .filter(({ files, notes, refused }) => args._.length + files.length + notes.length > 0 || refused);
    printResults(outcomes, args, "uninstall");
  },
});
