import { getErrorCode, getErrorMessage, UserError } from "../../system/errors.ts";

const TIMEOUT_SECONDS = 3;

const vm = process.getBuiltinModule("node:vm");
const context = vm.createContext({});

/**
 * Runs a plugin's code so that its mistakes become errors. A hook's stdout is its reply and its exit status can block
 * the tool, and on the in-shell route the user's command is waiting. This is no sandbox: a plugin is the user's own code.
 */
export function runGuarded<Result>(file: string, run: () => Result): Result {
  const { exitCode } = process;
  const restores = [
    disableMembers(process, ["exit", "abort", "chdir"], "may not call process"),
    disableMembers(globalThis, ["setTimeout", "setInterval"], "must be synchronous, but calls globalThis"),
    disableMembers(Bun, ["sleepSync"], "may not wait with Bun"),
    disableMembers(
      console,
      ["log", "info", "debug", "warn", "error", "dir", "table", "trace"],
      "may not print with console",
    ),
    disableMembers(process, ["stdout", "stderr"], "may not print with process"),
  ];
  try {
    context.run = run;
    return vm.runInContext("run()", context, { timeout: TIMEOUT_SECONDS * 1000 });
  } catch (error) {
    throw new UserError(`${file}: ${describeLocation(error, file)}${describeError(error)}`);
  } finally {
    for (const restore of restores) restore();
    process.exitCode = exitCode;
  }
}

/**
 * Replaces each member in `names`, and its `write`, with a function that throws. Returns a function that restores them.
 */
function disableMembers(owner: object, names: string[], rule: string): () => void {
  const originals = names.map((name) => [name, Object.getOwnPropertyDescriptor(owner, name) ?? {}] as const);
  for (const name of names) {
    const throwError = (): never => {
      throw new Error(`a plugin ${rule}.${name}`);
    };
    Object.defineProperty(owner, name, { value: Object.assign(throwError, { write: throwError }) });
  }
  return () => {
    for (const [name, original] of originals) Object.defineProperty(owner, name, original);
  };
}

/** A TypeError's message does not say which field was wrong, so it gets the line. */
function describeLocation(error: unknown, file: string): string {
  const line = error instanceof TypeError && error.stack?.split(`${file}:`)[1]?.match(/^\d+/)?.[0];
  return line ? `line ${line}: ` : "";
}

function describeError(error: unknown): string {
  if (getErrorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return `did not finish in ${TIMEOUT_SECONDS} seconds`;
  if (getErrorCode(error) === "ERR_REQUIRE_ASYNC_MODULE")
    return "a plugin must be synchronous, but has a top-level await";
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  if (cause instanceof BuildMessage) return `line ${cause.position?.line}: ${cause.message}`;
  return cause instanceof ResolveMessage ? cause.message : getErrorMessage(cause);
}
