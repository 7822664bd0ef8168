// Hosts that load a JavaScript extension into their own process. The extension calls the hook.

import { join } from "pathe";
import { getStateDirectory } from "../../system/paths.ts";
import { HOOK_SECONDS, type Host, type OwnFile, REVIEW_SECONDS, type SetupContext } from "../contract/index.ts";
import pruningSource from "./extension-pruning.ts" with { type: "text" };
import runtimeSource from "./extension-runtime.ts" with { type: "text" };
import stubStoreSource from "./extension-stub-store.ts" with { type: "text" };
import type { Installation } from "./extension-types.ts";
import type { HookRegistration } from "./registrations.ts";
import { defineTableHost, type HostTable, type SetupInput } from "./table.ts";

export interface Extension {
  /** TypeScript or JavaScript. Its only imports are types, and the exports of `extension-*.ts` and of `modules`. */
  source: string;
  /** The sources of the extension's own modules. They share one scope with `source`, and export nothing to the host. */
  modules?: string[];
  /** The directories that the host loads extensions from, in its configuration directory. pith writes to the first. */
  directories: [string, ...string[]];
}

export interface InProcessTable<Payload, Row> extends Omit<HostTable<Payload, Row>, "buildSetup" | "formatDecision"> {
  extension: Extension;
  /** Returns why the host's current settings keep it from loading the extension at `path`. */
  findWarnings?(input: SetupInput, path: string): string[];
}

/** Defines a host that loads `extension` from a file that `pith install` writes. */
export function defineInProcessHost<Payload, Row = unknown>(table: InProcessTable<Payload, Row>): Host<Payload> {
  const { source, modules = [], directories } = table.extension;
  return defineTableHost<Payload, Row>({
    ...table,
    formatDecision: ({ kind, reason }) => ({ [kind]: reason }),
    buildSetup(input) {
      const helpers = [...(table.canPrune ? [pruningSource, stubStoreSource] : []), ...modules];
      const path = join(input.directory, directories[0], "pith.js");
      const script: OwnFile = {
        kind: "own",
        path,
        // Transpiling is slow, and listing the hosts needs only the path.
        get content() {
          return hookScript(input, helpers.map(removeExports).join("") + source, input.registrations);
        },
      };
      return {
        files: [script],
        siblings: directories.map((name) => join(input.directory, name)),
        warnings: table.findWarnings?.(input, path),
      };
    },
  });
}

/** Returns one JavaScript module without imports: the functions of `extension-runtime.ts`, then `source`. */
export function hookScript(context: SetupContext, source: string, registrations: HookRegistration[] = []): string {
  const installation: Installation = {
    binary: context.binary,
    hookArgs: context.hookArgs().slice(0, 2),
    features: context.features,
    registrations,
    timeoutSeconds: { hook: HOOK_SECONDS, review: REVIEW_SECONDS },
    scope: context.project ? "project" : "user",
    stubDirectory: context.features.includes("prune") ? join(getStateDirectory(), "stubs") : undefined,
  };
  const code = removeExports(runtimeSource) + source;
  return `// Written by "pith install", and replaced by the next one. It calls pith ${context.hookArgs().join(" ")}
const INSTALLATION = ${JSON.stringify(installation)};
${new Bun.Transpiler({ loader: "ts", target: "node" }).transformSync(code.replace(/^import [^;]* from "\.[^"]*";$/gm, ""))}`;
}

function removeExports(source: string): string {
  return source.replace(/^export /gm, "");
}
