import { dirname, join } from "pathe";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getTempDirectory } from "../system/paths.ts";

/** A process that passes the sample to pith. */
export interface SampleRun {
  argv: string[];
  stdin?: string;
  env?: Record<string, string | undefined>;
  /** The hook is asked about a command before it runs, and should wrap it. */
  rewrites?: boolean;
}

const TIMEOUT_SECONDS = 20;
const SAMPLE_LINE_COUNT = 100;

export function buildSampleOutput(): string {
  const line = (index: number): string =>
    index === SAMPLE_LINE_COUNT / 2
      ? "src/sample.c:7:3: error: this is the sample of pith doctor\n"
      : `   Compiling part-${index}-of-the-sample v1.0.${index}\n`;
  return Array.from({ length: SAMPLE_LINE_COUNT }, (_, index) => line(index)).join("");
}

/**
 * Runs the sample in a temporary directory, which also receives its originals and faults. Returns the cause of a
 * failure.
 */
export async function executeSampleRun(prepare: (directory: string) => SampleRun): Promise<string | undefined> {
  const directory = fs.mkdtempSync(join(dirname(getTempDirectory()), "pith-doctor-"));
  try {
    const sampleRun = prepare(directory);
    // Doctor may itself be running in an agent's shell.
    const isolatedEnv = {
      TMPDIR: directory,
      TEMP: directory,
      XDG_STATE_HOME: directory,
      PITH_STATS_ENABLED: "0",
      PITH_RAW: "",
    };
    const child = Bun.spawn(sampleRun.argv, {
      cwd: directory,
      env: { ...process.env, ...isolatedEnv, ...sampleRun.env },
      stdin: sampleRun.stdin === undefined ? "ignore" : Buffer.from(sampleRun.stdin),
      stdout: Bun.file(join(directory, "stdout")),
      stderr: "ignore",
      timeout: TIMEOUT_SECONDS * 1000,
      killSignal: "SIGKILL",
    });
    await child.exited;
    return child.signalCode === "SIGKILL"
      ? `no answer in ${TIMEOUT_SECONDS} seconds`
      : findFailureCause(sampleRun, directory);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}

/** A reply's form is the host's, so the proof is a short reply together with a saved original. */
function findFailureCause({ rewrites }: SampleRun, directory: string): string | undefined {
  const read = (glob: string): string[] =>
    [...new Bun.Glob(glob).scanSync({ cwd: directory, absolute: true })].map(readText);
  const shown = readText(join(directory, "stdout"));
  const sent = buildSampleOutput().trimEnd();
  const hasSucceeded = rewrites
    ? /\bwrap\b/.test(shown)
    : shown !== "" && shown.length < sent.length && read("pith*/*/*").some((saved) => saved.includes(sent));
  if (hasSucceeded) return undefined;
  const fault = read("pith*/faults.jsonl")[0]?.split("\n")[0];
  if (fault) return JSON.parse(fault).message;
  if (rewrites) return "pith wraps commands only where SHELL is bash, zsh or sh, and not on Windows";
  return shown === "" ? "there was no reply" : "pith did not act on it";
}
