import { join } from "node:path";
import { quoteShell } from "../../../src/system/quote.ts";
import headless from "../drivers/claude-code.ts";

/**
 * Claude Code's terminal interface, in tmux. Its own options: `pauseSeconds` before each input, and `inputs`, a list of
 * `[text, expectedScreenText]`.
 * Each text is typed and submitted, and the next waits until the screen shows its `expectedScreenText`.
 */
export const interactiveDriver = {
  ...headless,
  start(context) {
    const { argv, env } = headless.start(context);
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY], rejected: [] },
      projects: { [context.cwd]: { hasTrustDialogAccepted: true } },
    };
    context.merge("home/.claude.json", state);
    return { argv: buildTerminalCommand(argv.toSpliced(1, 2), "❯", context), env };
  },
};

/** Returns a command that runs `argv` in tmux, waits for `promptText`, and types `context.inputs`. */
export function buildTerminalCommand(argv, promptText, context) {
  const tmux = `tmux -S ${quoteShell(join(context.root, "tmux.sock"))}`;
  const waitUntilShown = (text) =>
    `for _ in $(seq 1000); do ${tmux} capture-pane -p -S - | grep -qF -- ${quoteShell(text)} && break; sleep 0.1; done`;
  const script = [
    `${tmux} new-session -d -x 200 -y 200 ${argv.map(quoteShell).join(" ")}`,
    waitUntilShown(promptText),
    ...context.inputs.flatMap(([text, expectedScreenText]) => [
      `sleep ${context.pauseSeconds ?? 0.5}; ${tmux} send-keys -l ${quoteShell(text[0])}; sleep 0.3`,
      `${tmux} send-keys -l ${quoteShell(text.slice(1))}`,
      // A busy host takes an Enter that arrives with the text for part of a paste.
      waitUntilShown(text.slice(1)),
      `sleep 0.3; ${tmux} send-keys Enter`,
      waitUntilShown(expectedScreenText),
    ]),
    `${tmux} capture-pane -p -S -; ${tmux} kill-server`,
  ];
  return ["bash", "-c", script.join("\n")];
}
