// Some hosts let the model call tools from JavaScript, which may split or parse a command's output and act on it.

/** Calls and keywords that pass a value on without inspecting it. */
const PASS_THROUGH_CALL =
  /^(?:tools\.\w+|text|JSON\.stringify|Promise\.all(?:Settled)?|[\w$.]*\.(?:map|forEach|entries|push|join|trim|trimEnd)|if|for|of|async|await|catch)$/;

/**
 * Returns whether `script` only passes command output to the model. It returns false when uncertain, since a shortened
 * file list fed to a loop would give a wrong result.
 */
export function printsOutputOnly(script: string): boolean {
  const code = script.replace(/\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`/g, extractCode);
  const calls = code.match(/(?<![\w$.])[\w$.]+(?=\s*\()/g) ?? [];
  if (!calls.every((call) => PASS_THROUGH_CALL.test(call))) return false;

  if (/\boutput\s*(?:\.length|\[|[=!]=)/.test(code)) return false;

  // Output that is kept in a variable may go into another tool call, even an earlier one in a loop.
  const storesOutput = /\boutput\b/.test(code.replace(/\btext\([^()]*\)/g, ""));
  return !storesOutput || calls.filter((call) => call.startsWith("tools.")).length === 1;
}

/** Returns the code within a comment or string literal: a template's expressions, or the property name `output`. */
function extractCode(literal: string): string {
  if (literal[0] === "`") return literal.match(/\$\{[\s\S]*\}/)?.[0] ?? "";
  return literal.slice(1, -1) === "output" ? "output" : "";
}
