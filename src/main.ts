// Hosts call the first five on every tool call or request, so they go straight to their code. The rest can afford citty.
const [name, ...args] = process.argv.slice(2);
const wantsHelp = args[0] === "--help" || args[0] === "-h";

switch (wantsHelp ? undefined : name) {
  case "hook":
    await (await import("./hook/main.ts")).runHook(args);
    break;
  case "shell":
    await (await import("./run/shell.ts")).runShellCommand(args);
    break;
  case "wrap":
    await (await import("./run/wrap.ts")).runWrapCommand(args);
    break;
  case "reduce-json":
    await (await import("./compact/reduce-json.ts")).runReduceJsonCommand(args);
    break;
  case "prune-json":
    (await import("./prune/prune-json.ts")).runPruneJsonCommand(args);
    break;
  default:
    await (await import("./cli/_main.ts")).main();
}

export {};
