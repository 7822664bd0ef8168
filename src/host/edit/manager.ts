import { join } from "pathe";
import { UserError } from "../../system/errors.ts";
import { fs } from "../../system/fs.ts";
import { getTempDirectory } from "../../system/paths.ts";
import { ensurePrivateDirectory } from "../../system/private-directory.ts";
import type { HooksFile } from "../contract/index.ts";
import type { Change } from "./commit.ts";
import { parseHookEntries } from "./hooks.ts";
import type { Snapshot } from "./snapshot.ts";

const TIMEOUT_SECONDS = 30;

/** The call to the program that owns `file`, if that program is on PATH. */
export function createDelegate(
  file: HooksFile,
  before: Snapshot,
  host: string,
  action: "register" | "unregister",
): Change["delegate"] {
  const program = file.manager && Bun.which(file.manager);
  if (!program) return undefined;

  const owned: Record<string, object[]> = {};
  for (const { path, value, mixedCommands } of parseHookEntries(before.text ?? "", host)) {
    const event = path.at(-1) ?? "";
    if (mixedCommands) {
      throw new UserError(
        `a ${event} group mixes pith's command with others, and ${file.manager} owns whole groups; give pith's its own`,
      );
    }
    owned[event] = [...(owned[event] ?? []), value];
  }
  const sources = {
    ...(action === "register" && { fragment: file.entries }),
    ...(Object.keys(owned).length > 0 && { "owned-source": owned }),
  };
  return {
    program,
    run: () => runManager([program, action, "--integration-id", "pith", "--target", file.path], sources),
  };
}

/** Each source is passed as a file, after the flag of its name. */
function runManager(argv: string[], sources: Record<string, object>): void {
  const directory = fs.mkdtempSync(join(ensurePrivateDirectory(getTempDirectory()), "hooks-"));
  try {
    const flags = Object.entries(sources).flatMap(([flag, hooks]) => {
      const path = join(directory, `${flag}.json`);
      fs.writeFileSync(path, JSON.stringify({ hooks }));
      return [`--${flag}`, path];
    });
    const { success, stderr, exitCode, exitedDueToTimeout } = Bun.spawnSync([...argv, ...flags], {
      timeout: TIMEOUT_SECONDS * 1000,
    });
    if (success) return;
    const cause = exitedDueToTimeout ? `no answer in ${TIMEOUT_SECONDS} seconds` : stderr.toString().trim();
    throw new UserError(`${argv[0]} failed: ${cause || `exit status ${exitCode}`}`);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}
