import { defineHost } from "pith";

// The file is usually committed, so the text names no path of this machine and allows for readers without pith.
const INSTRUCTIONS = `If \`pith\` is installed, run builds, tests, linters and installs through it: \`pith wrap -- npm test\`, or
\`pith wrap -- sh -c 'a && b'\` for several commands. It shortens long output, and keeps errors and the exit status.
Each cut is marked, and the last line names a file with the whole output: read that file instead of running the command again.`;

/** For hosts without hooks: a paragraph in the project's instruction file asks the agent to call pith itself. */
export default defineHost({
  name: "agents-md",
  displayName: "AGENTS.md",
  detect: () => ({}),
  projectOnly: true,
  events: [],
  features: ["compact"],
  compaction: { route: "instructions" },
  setup: ({ project }) => ({
    files: [{ kind: "paragraph", path: `${project}/AGENTS.md`, text: INSTRUCTIONS }],
    notes: ["The host's permission rules see `pith wrap`, not the command in it: allowing that would allow anything."],
  }),
  read: () => undefined,
  reply: () => undefined,
});
