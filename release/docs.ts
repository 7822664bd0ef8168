// `bun run docs` rewrites the generated parts of the manual. A test checks that they are current.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "pathe";
import type { Host } from "../src/host/contract/index.ts";
import { FEATURES } from "../src/host/features.ts";
import { ROOT } from "./compile.ts";
import { buildPluginTypes } from "./plugin-types.ts";
import { getRepositoryUrl } from "./repository.ts";

const ADAPTERS = import.meta.glob<{ default: Host }>("../plugins/*.ts");
const EXAMPLE_CASE = "test/corpus/pytest-huge-captured-log";

/** Returns, by path, the content that each generated file should have. */
export async function buildDocs(): Promise<Record<string, string>> {
  const hosts = await Promise.all(Object.values(ADAPTERS).map(async (load) => (await load()).default));
  const sortedHosts = hosts
    .filter(({ events }) => events.length > 0)
    .sort((a, b) => +!a.tested - +!b.tested || a.name.localeCompare(b.name));
  const example = `\`\`\`\n${readFile(`${EXAMPLE_CASE}/expected.txt`).trimEnd()}\n\`\`\``;
  return {
    "README.md": replaceBlocks(readFile("README.md"), {
      hosts: formatHostTable(sortedHosts, "docs/hosts"),
      example,
      install: formatInstallLines(getRepositoryUrl()),
    }),
    "docs/hosts.md": replaceBlocks(readFile("docs/hosts.md"), { hosts: formatHostTable(sortedHosts, "hosts") }),
    "docs/plugin-api.md": `# Plugin API\n\nSee [adapters.md](adapters.md) for an introduction.\n\n\`\`\`ts\n${await buildPluginTypes()}\`\`\`\n`,
  };
}

function readFile(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

function replaceBlocks(text: string, blocks: Record<string, string>): string {
  return text.replace(
    /(<!-- generated: (\w+) -->\n)[\s\S]*?(?=<!-- end -->)/g,
    (_, start, name) => `${start}${blocks[name]}\n`,
  );
}

export function formatInstallLines(repository: string | undefined): string {
  const url = repository ?? "https://github.com/OWNER/pith";
  const notice = repository
    ? ""
    : "**Nothing is published yet,** so for now install from a checkout, below. With a release, the lines will be:\n\n";
  return `${notice}\`\`\`sh
curl -fsSL ${url}/releases/latest/download/install.sh | sh    # Linux and macOS
brew install ${url.split("/").at(-2)}/tap/pith    # Homebrew
scoop install ${url}/releases/latest/download/pith.json    # Windows
\`\`\``;
}

function formatHostTable(hosts: Host[], pageDirectory: string): string {
  const rows = hosts.map(({ name, displayName, features, compaction, tested, alsoTested = [] }) => [
    `[${displayName}](${pageDirectory}/${name}.md)`,
    `\`${name}\``,
    compaction.route,
    ...FEATURES.map((feature) =>
      !features.includes(feature) ? "no" : feature === "compact" && compaction.optIn ? "opt-in" : "yes",
    ),
    [tested ?? "untested", ...alsoTested].join(", "),
  ]);
  const headings = ["Host", "Name", "Route", ...FEATURES.map((feature) => `\`${feature}\``), "Tested against"];
  return [headings, headings.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

if (import.meta.main) {
  for (const [path, content] of Object.entries(await buildDocs())) writeFileSync(join(ROOT, path), content);
}
