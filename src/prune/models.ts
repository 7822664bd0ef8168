/** Matches `claude-opus-5-5`, `anthropic/claude-opus-5.5` and `us.anthropic.claude-opus-5-5-v1:0`. */
const CLAUDE_VERSION = /\b(fable|mythos|opus|sonnet|haiku)(?:[-_ ](\d{1,2})(?:[-._](\d{1,2}))?)?\b/i;

/**
 * Returns whether a change to an earlier message invalidates the later thinking blocks of `model`. Anthropic's
 * "preserved thinking" applies from Fable and Mythos 5.1, and from version 5.5 of the other families.
 */
export function bindsThinkingToHistory(model: string): boolean {
  const id = model.replace(/[-@]\d{8}\b/, "");
  // Before version 4 the number came first: `claude-3-5-sonnet`.
  if (/claude-3\b/i.test(id)) return false;
  const [, family, major, minor = "0"] = CLAUDE_VERSION.exec(id) ?? [];
  if (!family) return false;
  // An alias without a version names the latest model.
  if (!major) return true;
  return Number(major) * 100 + Number(minor) >= (/fable|mythos/i.test(family) ? 501 : 505);
}
