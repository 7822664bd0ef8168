import { readSettingsFiles } from "./files.ts";
import { loadSettings } from "./load.ts";
import type { Section } from "./section.ts";

// Every feature declares its section as the default export of its settings.ts.
const SECTIONS = import.meta.glob<{ default: Section<Record<string, unknown>> }>("../*/settings.ts");

export function loadSections(): Promise<Section<Record<string, unknown>>[]> {
  return Promise.all(Object.values(SECTIONS).map(async (load) => (await load()).default));
}

/** Everything that is wrong with the settings that apply in `cwd`, in any section. */
export async function findSettingsProblems(cwd: string): Promise<string[]> {
  const sections = await loadSections();
  const known = ["version", ...sections.map(({ name }) => name)];
  const unknownSections = readSettingsFiles(cwd).flatMap(({ path, content }) =>
    Object.keys(content)
      .filter((key) => !known.includes(key))
      .map((key) => `${path}: ${key} is not a section; use one of ${known.slice(1).join(", ")}`),
  );
  return [...new Set([...unknownSections, ...sections.flatMap((section) => loadSettings(section, cwd).problems)])];
}
