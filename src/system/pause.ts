import { fs } from "./fs.ts";
import { getStateDirectory } from "./paths.ts";
import { ensurePrivateDirectory } from "./private-directory.ts";

// A file and not a variable, so that it reaches hosts that are already running.
function getPauseFile(): string {
  return `${getStateDirectory()}/paused`;
}

export function isPaused(): boolean {
  return fs.existsSync(getPauseFile());
}

export function setPaused(paused: boolean): void {
  if (!paused) {
    fs.rmSync(getPauseFile(), { force: true });
    return;
  }
  ensurePrivateDirectory(getStateDirectory());
  fs.writeFileSync(getPauseFile(), "", { mode: 0o600 });
}
