import { basename } from "pathe";
import { readSnapshot } from "../host/edit/snapshot.ts";
import { planStrayRemoval } from "../host/plan.ts";
import { extractBinaryPaths, parseHookFeatures } from "../host/recognize.ts";
import { listExistingFiles, listSiblingFiles, type Target } from "../host/target.ts";
import type { Finding } from "../system/finding.ts";

const COMPACTORS = "tokenjuice|rtk|squeez|tokf|lean-ctx";

/** Reports calls of pith's hook in other files of the host. `repair` is the command that removes them. */
export function findStrayHooks(target: Target, repair: string): Finding[] {
  const siblings = listSiblingFiles(target);
  const removable = siblings.length > 0 ? planStrayRemoval(target).map(({ before }) => before.path) : [];
  return siblings.flatMap((path): Finding[] => {
    const message = `${path} has a stray call of pith's hook`;
    if (removable.includes(path)) return [{ status: "warn", message, repair }];
    return callsHook(readTextOrEmpty(path), target.host.name)
      ? [{ status: "warn", message: `${message}; remove it by hand` }]
      : [];
  });
}

function callsHook(text: string, host: string): boolean {
  return (
    parseHookFeatures(text, host) !== undefined && (extractBinaryPaths(text).length > 0 || /\bpith\W+hook\b/.test(text))
  );
}

/** Two compactors cut each other's output, and the second's original is not the whole. */
export function findCompactors(target: Target): Finding[] {
  const shared = listExistingFiles(target).filter(({ kind }) => kind !== "own");
  return [...shared.map(({ path }) => path), ...listSiblingFiles(target)].flatMap((path) => {
    const name = findCompactorName(path);
    return name ? [{ status: "warn", message: `${name} also compacts for this host, from ${path}; keep one` }] : [];
  });
}

/** A name counts in a hook's command or as a file's own, and not in a permission rule or a note. */
function findCompactorName(path: string): string | undefined {
  const inName = new RegExp(`^(${COMPACTORS})\\b`);
  const inCommand = new RegExp(
    String.raw`\b(?:command|bash|powershell)"?\s*[:=]\s*["'](?:\\.|[^"\\\n]){0,1000}?(?<![\w-])(${COMPACTORS})\b`,
  );
  return (inName.exec(basename(path)) ?? inCommand.exec(readTextOrEmpty(path)))?.[1];
}

function readTextOrEmpty(path: string): string {
  try {
    return readSnapshot(path).text ?? "";
  } catch {
    return "";
  }
}
