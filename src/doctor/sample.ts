import { join } from "pathe";
import type { Feature, Host, SetupContext } from "../host/contract/index.ts";
import { readInstalledEntries } from "../host/plan.ts";
import { extractHookCommands } from "../host/recognize.ts";
import { createSetupContext, type Target } from "../host/target.ts";
import type { Finding } from "../system/finding.ts";
import { fs } from "../system/fs.ts";
import { buildSampleOutput, executeSampleRun, type SampleRun } from "./sample-run.ts";

const isWindows = process.platform === "win32";

/**
 * Sends a noisy build log through each route that the host has. Call it only once the installed entries are known to
 * be the expected ones: a command read from a project's files is not pith's to run.
 */
export async function checkSamples(target: Target, features: Feature[]): Promise<Finding[]> {
  if (!features.includes("compact")) return [];
  const context = createSetupContext(target, features);
  return (await Promise.all([checkHookSample(target, context), checkShellSample(target.host, context)])).flat();
}

async function checkHookSample(target: Target, context: SetupContext): Promise<Finding[]> {
  const { sample, compaction } = target.host;
  if (!sample) return [];
  const { event } = sample("", "/");
  const rewrites = compaction.route === "rewrite";
  const runSample = (start: SampleRun): Promise<string | undefined> =>
    executeSampleRun((directory) => ({
      ...start,
      rewrites,
      stdin: JSON.stringify(sample(buildSampleOutput(), directory).payload),
    }));

  const direct = { argv: [context.binary, ...context.hookArgs(event)], env: { BUN_OPTIONS: "", BUN_BE_BUN: "" } };
  const argv = findInstalledArgv(target, context, event);
  let cause = await runSample(argv ? { argv } : direct);
  if (cause && argv && !(await runSample(direct))) cause = `pith works, but not when ${argv[0]} starts it`;
  return [createSampleFinding(`${rewrites ? "wrapped" : "compacted"} through the hook`, cause)];
}

/** The installed command line in its shell. Nothing for a host that needs no shell, or has one of its own. */
function findInstalledArgv(target: Target, context: SetupContext, event: string | undefined): string[] | undefined {
  const commands = readInstalledEntries(target).flatMap(extractHookCommands);
  const expected = context.hookCommand(event, isWindows ? "powershell" : "posix");
  const line = commands.includes(expected) ? expected : commands.find((command) => command.includes(expected));
  if (line === undefined) return undefined;
  if (!isWindows) return ["/bin/sh", "-c", line];
  const powershell = Bun.which("pwsh") ?? Bun.which("powershell");
  return powershell ? [powershell, "-NoProfile", "-Command", line] : undefined;
}

async function checkShellSample(host: Host, context: SetupContext): Promise<Finding[]> {
  // On Windows the bash on PATH is often WSL's, which is not the one that a host runs.
  const bash = host.shellSample && !isWindows && Bun.which("bash");
  const sample = bash && host.shellSample?.("sh build.sh", context);
  if (!bash || !sample) return [];
  const cause = await executeSampleRun((directory) => {
    fs.writeFileSync(join(directory, "build.sh"), `printf %s '${buildSampleOutput()}'\n`);
    return { argv: [bash, "-c", sample.script], env: sample.env };
  });
  const blocker = ["BUN_OPTIONS", "BUN_BE_BUN"].find((name) => process.env[name]);
  return [
    createSampleFinding(
      "compacted through the shell",
      cause && blocker ? `it stands aside while ${blocker} is set` : cause,
    ),
  ];
}

function createSampleFinding(action: string, cause: string | undefined): Finding {
  if (cause === undefined) return { status: "ok", message: `a sample was ${action}` };
  return { status: "broken", message: `a sample was not ${action}: ${cause}` };
}
