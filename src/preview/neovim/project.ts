import { findProjectRoot } from "../../system/repository.ts";
import { isWithinDirectory } from "../proposal/change.ts";

/** The result of lua/describe.lua. */
export interface InstanceInfo {
  cwd: string;
  /** The files that it has open. */
  files: string[];
  hasUi: boolean;
  pid: number;
}

/** The agent's directory and the files to be changed, with symbolic links resolved. */
export interface EditContext {
  cwd: string;
  paths: string[];
  home: string;
}

/** Returns the highest-ranked of the `instances` that work on the agent's project. */
export function chooseInstance<Candidate extends InstanceInfo>(
  instances: Candidate[],
  context: EditContext,
): Candidate | undefined {
  const { cwd, paths } = context;
  const scoreDirectory = (instance: Candidate) =>
    [cwd, ...paths].some((path) => isWithinDirectory(instance.cwd, path)) ? instance.cwd.length : 0;
  const scoreOpenFiles = (instance: Candidate) => Number(instance.files.some((file) => paths.includes(file)));
  return instances
    .filter((instance) => sharesProject(instance, context))
    .sort(
      (a, b) =>
        +b.hasUi - +a.hasUi ||
        scoreDirectory(b) - scoreDirectory(a) ||
        scoreOpenFiles(b) - scoreOpenFiles(a) ||
        b.pid - a.pid,
    )[0];
}

export function sharesProject(
  instance: Pick<InstanceInfo, "cwd" | "files">,
  { cwd, paths, home }: EditContext,
): boolean {
  if (instance.cwd === cwd) return true;
  const repository = findProjectRoot(cwd, home);
  if (repository && repository === findProjectRoot(instance.cwd, home)) return true;
  if (isWithinDirectory(cwd, instance.cwd)) return paths.some((path) => isWithinDirectory(instance.cwd, path));
  if (!isWithinDirectory(instance.cwd, cwd)) return false;
  // Home, or a directory of repositories, contains many projects, so only an open file identifies this one.
  const containsManyProjects = repository !== undefined || isWithinDirectory(instance.cwd, home);
  return !containsManyProjects || instance.files.some((file) => isWithinDirectory(repository ?? cwd, file));
}
