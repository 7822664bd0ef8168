import { join } from "pathe";
import reference from "../../docs/plugin-api.md" with { type: "text" };
import { buildSampleOutput } from "../doctor/sample-run.ts";
import { handleEvent } from "../hook/compact.ts";
import { getBinaryPath } from "../host/binary.ts";
import { type HookCall, type Host, ReplyWithEffects } from "../host/contract/index.ts";
import template from "../host/drop-in/template.ts" with { type: "text" };
import { findDropInFile, getPluginsDirectory, isHostName, listHostNames, loadHost } from "../host/load.ts";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { openInput, readText } from "../system/io.ts";
import { sanitizeText } from "../system/terminal.ts";
import { printLine } from "./_output.ts";

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: "ESNext",
    module: "Preserve",
    allowImportingTsExtensions: true,
  },
};
const MAX_SHOWN_CHARS = 400;

export async function createPlugin(name: string): Promise<void> {
  if (!isHostName(name)) throw new UserError(`"${name}" is not a valid name; use a-z, 0-9 and hyphens`);
  const directory = join(getPluginsDirectory(), name);
  if (listHostNames().includes(name) || fs.existsSync(directory)) {
    throw new UserError(
      `${findDropInFile(name) ?? (fs.existsSync(directory) ? directory : `the built-in host ${name}`)} already exists`,
    );
  }
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(join(directory, "index.ts"), template.replaceAll("example-host", name));
  fs.writeFileSync(
    join(directory, "pith.d.ts"),
    reference.slice(reference.indexOf("// "), reference.lastIndexOf("```")),
  );
  fs.writeFileSync(join(directory, "tsconfig.json"), `${JSON.stringify(TSCONFIG, null, 2)}\n`);
  const payload = (await loadHost(name)).sample?.(buildSampleOutput(), process.cwd()).payload;
  fs.writeFileSync(join(directory, "payload.json"), `${JSON.stringify(payload, null, 2)}\n`);
  printLine(`Created ${directory}/index.ts, with its types in pith.d.ts. Edit it to match your host, then:
  pith plugin test ${name} ${directory}/payload.json
  pith install ${name} --dry-run`);
}

export async function testPlugin(name: string, files: string[], event: string | undefined): Promise<void> {
  const host = await loadHost(name);
  // A test is not a saving.
  process.env.PITH_STATS_ENABLED = "0";
  for (const file of files) {
    printLine(file);
    try {
      await testPayload(host, JSON.parse(readText(openInput(file))), {
        event,
        features: ["compact"],
        binary: getBinaryPath(),
      });
    } catch (error) {
      printLine(sanitizeText(`  error: ${getErrorMessage(error)}`));
      process.exitCode = 1;
    }
  }
}

/** Runs compaction only, so that a test records no turn and opens no preview. */
async function testPayload(host: Host, payload: unknown, call: HookCall): Promise<void> {
  const event = host.read(payload, call);
  printValue("event", event);
  const reply = host.reply(event ? await handleEvent(event, host) : {}, payload, call);
  printValue("reply", reply instanceof ReplyWithEffects ? reply.reply : reply);
  if (reply instanceof ReplyWithEffects) printValue("effects, not applied", reply.effects);
}

function printValue(label: string, value: unknown): void {
  const shortenString = (_key: string, each: unknown): unknown =>
    typeof each === "string" && each.length > MAX_SHOWN_CHARS
      ? `${each.slice(0, MAX_SHOWN_CHARS)}… (${each.length} characters)`
      : each;
  printLine(`  ${label}: ${JSON.stringify(value, shortenString, 2)?.replaceAll("\n", "\n  ") ?? "none"}`);
}
