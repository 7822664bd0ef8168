import * as contract from "../api.ts";
import { runGuarded } from "./guard.ts";
import { checkEvent, checkHost, checkSetup } from "./schema.ts";

let hasContract = false;

/** Loads a plugin from the user's directory, with each of its functions guarded. */
export function loadDropIn(name: string, file: string): contract.Host {
  if (!hasContract) {
    Bun.plugin({
      name: "pith",
      setup: (build) => void build.module("pith", () => ({ exports: { ...contract }, loader: "object" })),
    });
    hasContract = true;
  }
  // `require` and not `import`, because only a synchronous call can be stopped.
  const host = runGuarded(file, () => {
    const exported = import.meta.require(file);
    return checkHost(exported.default ?? exported, name);
  });
  const setup = (context: contract.SetupContext): contract.Setup => checkSetup(host.setup(context));
  const read: contract.Host["read"] = (payload, call) => checkEvent(host.read(payload, call));
  return { ...guardMethods({ ...host, setup, read }, file), compaction: guardMethods(host.compaction, file) };
}

function guardMethods<Methods extends object>(methods: Methods, file: string): Methods {
  const entries = Object.entries(methods).map(([key, value]) => [
    key,
    typeof value === "function" ? (...args: unknown[]) => runGuarded(file, () => value.apply(methods, args)) : value,
  ]);
  return Object.fromEntries(entries);
}
