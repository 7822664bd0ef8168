// The host replaces a result without marking it as an error only if its `read_file` tool reads the new text from a file.

import {
  type ClaudeStylePayload,
  type ConfigLocation,
  type FileEffect,
  findSetting,
  fs,
  join,
  listOptionalDirectory,
  readOptionalFile,
  resolveConfigDirectory,
  resolveSpillFile,
} from "pith";

interface PolicyRule {
  toolName?: string | string[];
  argsPattern?: string;
  decision: string;
}

export const CONFIG: ConfigLocation = {
  directory: ".gemini",
  environmentVariable: "GEMINI_CLI_HOME",
  variableSuffix: ".gemini",
};
const MAX_READ_LINES = 2000;
const MAX_READ_LINE_CHARS = 2000;
/** A result file of this age was never read. A newer one may belong to a parallel call. */
const UNREAD_AGE_MS = 2000;
const EXPIRED_AGE_MS = 86_400_000;

/** Returns the user's and then the project's directory. The macOS sandbox moves transcripts, but not these. */
export function listConfigDirectories(cwd = process.cwd()): string[] {
  return [resolveConfigDirectory(CONFIG), join(cwd, CONFIG.directory)];
}

export function fitsReadTool(text: string): boolean {
  const lines = text.split("\n");
  return lines.length <= MAX_READ_LINES && lines.every((line) => line.length <= MAX_READ_LINE_CHARS);
}

/** Returns the directory for result files if `read_file` can be expected to read it. A denied read loses the output. */
export function findReadableDirectory(payload: ClaudeStylePayload): string | undefined {
  const directory = getResultDirectory(payload);
  // Inside the workspace, as when that is the home directory, its ignore files would apply.
  if (!directory || directory.startsWith(join(payload.cwd ?? "/", "/"))) return undefined;
  if (listConfigDirectories(payload.cwd).some(deniesReads)) return undefined;
  // An unread file shows that a flag or an administrator has disabled the tool.
  const hasUnreadFile = listResultFiles(directory).some(
    ({ name, ageMs }) => name.startsWith(`${payload.session_id}.`) && ageMs > UNREAD_AGE_MS && ageMs <= EXPIRED_AGE_MS,
  );
  return hasUnreadFile ? undefined : directory;
}

/** Returns the removal of the result file that this `read_file` call has read, and of the expired ones. */
export function getCleanupEffects(payload: ClaudeStylePayload): FileEffect[] {
  const directory = getResultDirectory(payload) ?? "";
  const readFile = resolveSpillFile(payload.tool_input?.file_path, directory, /\.txt$/)?.file;
  if (!readFile) return [];
  const expiredFiles = listResultFiles(directory).filter(({ ageMs }) => ageMs > EXPIRED_AGE_MS);
  return [readFile, ...expiredFiles.map(({ name }) => join(directory, name))].map((path) => ({ kind: "remove", path }));
}

/** Outside the workspace, `read_file` can access only the project's data directory, the parent of `chats`. */
function getResultDirectory({ transcript_path: transcript }: ClaudeStylePayload): string | undefined {
  const projectDirectory = /^(.+)\/chats\//.exec(join(transcript ?? ""))?.[1];
  return projectDirectory && join(projectDirectory, "pith");
}

function listResultFiles(directory: string): { name: string; ageMs: number }[] {
  return listOptionalDirectory(directory).map((name) => ({
    name,
    ageMs: Date.now() - (fs.statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()),
  }));
}

/** Returns whether the settings or policies in `configDirectory` stop `read_file` from running without approval. */
export function deniesReads(configDirectory: string): boolean {
  const includesRead = (tools: unknown): boolean =>
    [tools].flat().some((tool) => /^(\*$|read_file$|ReadFile)/.test(`${tool}`));
  const tools = findSetting([join(configDirectory, "settings.json")], "tools") as Record<string, unknown> | undefined;
  if (includesRead(tools?.exclude) || (tools?.core && !includesRead(tools.core))) return true;
  return listOptionalDirectory(join(configDirectory, "policies"))
    .filter((name) => name.endsWith(".toml"))
    .map((name) => Bun.TOML.parse(readOptionalFile(join(configDirectory, "policies", name))) as { rule?: PolicyRule[] })
    .flatMap(({ rule = [] }) => rule)
    .some(({ toolName, argsPattern, decision }) => decision !== "allow" && !argsPattern && includesRead(toolName));
}
