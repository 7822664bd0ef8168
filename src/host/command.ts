import { UserError } from "../system/errors.ts";
import { quoteShell } from "../system/quote.ts";
import type { Feature, Shell } from "./contract/index.ts";

export function buildHookArgs(host: string, features: Feature[], event?: string): string[] {
  const featureList = features.join(",");
  return ["hook", host, ...(event ? [event] : []), ...(featureList === "compact" ? [] : ["--with", featureList])];
}

/**
 * Returns a command line that exits 0 and prints no error even if `binary` is missing, since some hosts block the tool
 * otherwise. It clears two variables that Bun reads before pith runs.
 */
export function buildCommandLine(binary: string, args: string[], shell: Shell): string {
  switch (shell) {
    case "posix":
      return `BUN_OPTIONS= BUN_BE_BUN= ${[binary, ...args].map(quoteShell).join(" ")} 2>/dev/null || true`;
    case "powershell": {
      const call = [binary, ...args].map(quotePowerShell).join(" ");
      return `$env:BUN_OPTIONS=$null; $env:BUN_BE_BUN=$null; try { & ${call} 2>$null } catch {}; exit 0`;
    }
    case "cmd": {
      const call = [binary.replaceAll("/", "\\"), ...args].map(quoteCmd).join(" ");
      return `set "BUN_OPTIONS=" & set "BUN_BE_BUN=" & ${call} 2>nul & exit 0`;
    }
  }
}

/** A bare comma would make an array, and typographic quotes end a string as plain ones do. */
function quotePowerShell(word: string): string {
  return /^[\w-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

function quoteCmd(word: string): string {
  if (/["%\r\n]/.test(word)) throw new UserError(`cmd.exe cannot quote ${word}; move pith to a path without % or "`);
  return /^[\w-]+$/.test(word) ? word : `"${word}"`;
}
