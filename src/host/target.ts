import { join, resolve } from "pathe";
import { getErrorCode } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { getConfigDirectory, getHomeDirectory } from "../system/paths.ts";
import { findProjectRoot } from "../system/repository.ts";
import { getBinaryPath } from "./binary.ts";
import { buildCommandLine, buildHookArgs } from "./command.ts";
import type { Feature, Host, Setup, SetupContext, SetupFile } from "./contract/index.ts";

interface Scope {
  host: Host;
  project?: string;
  scriptsDir: string;
}

/** One place where pith can be installed: a host's setup for the user, or for one project. */
export interface Target extends Scope {
  /** Every file that some feature writes to. */
  files: SetupFile[];
  siblings: string[];
}

/** Cached, since `pith doctor` needs it for every host. */
let cachedEnvironment: { project: string; isHome: boolean; scripts: string; binary: string } | undefined;

function getInstallEnvironment(): NonNullable<typeof cachedEnvironment> {
  if (cachedEnvironment) return cachedEnvironment;
  const home = resolve(resolveRealPath(getHomeDirectory()));
  const project = findProjectRoot(resolve(process.cwd()), home) ?? resolve(process.cwd());
  cachedEnvironment = {
    project,
    isHome: project === home,
    scripts: join(getConfigDirectory(), "scripts"),
    binary: getBinaryPath(),
  };
  return cachedEnvironment;
}

export function resolveTarget(host: Host, inProject: boolean): Target {
  const project = inProject || host.projectOnly ? getInstallEnvironment().project : undefined;
  const scriptsDir = `${getInstallEnvironment().scripts}/${host.name}${project ? `-${Bun.hash(project).toString(36)}` : ""}`;
  const { files, siblings = [] } = buildHostSetup({ host, project, scriptsDir }, host.features);
  return { host, project, scriptsDir, files, siblings };
}

/** The user's target, then the current project's unless it is the same. */
export function listTargets(host: Host): Target[] {
  const first = resolveTarget(host, false);
  if (host.projectOnly || getInstallEnvironment().isHome) return [first];
  const second = resolveTarget(host, true);
  // A `setup` that ignores `project` names the user's files again.
  return second.files.some(({ path }) => first.files.some((file) => file.path === path)) ? [first] : [first, second];
}

export function supportsProjectScope(host: Host): boolean {
  return host.projectOnly === true || getInstallEnvironment().isHome || listTargets(host).length > 1;
}

export function createSetupContext({ host, project, scriptsDir }: Scope, features: Feature[]): SetupContext {
  const { binary } = getInstallEnvironment();
  return {
    home: getHomeDirectory(),
    env: process.env,
    project,
    features,
    binary,
    scriptsDir,
    hookArgs: (event) => buildHookArgs(host.name, features, event),
    hookCommand: (event, shell = "posix") => buildCommandLine(binary, buildHookArgs(host.name, features, event), shell),
  };
}

export function buildHostSetup(scope: Scope, features: Feature[]): Setup {
  if (features.length === 0) return { files: [] };
  const setup = scope.host.setup(createSetupContext(scope, features));
  return { ...setup, files: setup.files.map(resolveFilePath) };
}

/** Copying a file would build its content, which may be lazy. */
function resolveFilePath(file: SetupFile): SetupFile {
  const path = resolve(file.path);
  return path === file.path ? file : { ...file, path };
}

/** Returns the target's files that exist, including broken links. */
export function listExistingFiles({ files }: Target): SetupFile[] {
  return files.filter(({ path }) => {
    try {
      return fs.lstatSync(path, { throwIfNoEntry: false });
    } catch (error) {
      return getErrorCode(error) !== "ENOTDIR";
    }
  });
}

/** The files that the host also loads, other than those where pith belongs. */
export function listSiblingFiles(target: Target): string[] {
  const paths = target.siblings
    .filter((path) => fs.existsSync(path))
    .flatMap((path) => (fs.statSync(path).isDirectory() ? fs.readdirSync(path).map((name) => join(path, name)) : path));
  if (paths.length === 0) return [];
  const ownPaths = [target, ...listTargets(target.host)].flatMap(({ files }) =>
    files.map(({ path }) => resolveRealPath(path)),
  );
  return paths.filter((path) => !ownPaths.includes(resolveRealPath(path)));
}

function resolveRealPath(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : path;
}

/** Returns a command such as `pith install codex --project`. */
export function formatTargetCommand(verb: "install" | "uninstall", { host, project }: Target): string {
  return `pith ${verb} ${host.name}${project && !host.projectOnly ? " --project" : ""}`;
}

export function isHostPresent(host: Host): boolean {
  const { programs = [], folders = [] } = host.detect({ home: getHomeDirectory(), env: process.env });
  return folders.some((directory) => fs.existsSync(directory)) || programs.some((program) => Bun.which(program));
}
