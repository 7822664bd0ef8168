import { type Line, setLineText } from "../document.ts";

/** The prefix that CI services add to every line: GitHub and Azure, `gh run view --log`, GitLab, Jenkins. */
const CI_TIMESTAMP =
  /^([^\t\n]{1,200}\t[^\t\n]{1,200}\t)?\ufeff?(?:\d{4}-\d\d-\d\dT[\d:]{8}\.(?:\d{7}Z ?|\d{6}Z \d\d[OE][ +])|\[\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z\] (?=\[Pipeline))/;
/** A colour code in the caret notation that `gh` prints. */
const CARET_ESCAPE = /\^\[\[[\d;]{0,32}[mK]/g;

export function hasCiTimestamps(lines: readonly Line[]): boolean {
  const probes = [0.1, 0.5, 0.9].map((ratio) => lines[Math.floor(lines.length * ratio)]?.text ?? "");
  return probes.some((text) => text.includes("Z") && CI_TIMESTAMP.test(text));
}

/** The job and step that `gh` prints on every line remain where they change. */
export function stripCiTimestamps(lines: readonly Line[]): void {
  let previousStep: string | undefined;
  for (const line of lines) {
    const [prefix, step] = CI_TIMESTAMP.exec(line.text) ?? [];
    if (prefix === undefined) continue;
    const message = line.text.slice(prefix.length).replace(CARET_ESCAPE, "");
    setLineText(line, step === previousStep ? message : (step ?? "") + message);
    previousStep = step;
  }
}

/** Returns the length of the timestamp that precedes the first frame of a redrawn line, or 0. */
export function getCiTimestampLength(text: string): number {
  return CI_TIMESTAMP.exec(text)?.[0].length ?? 0;
}
