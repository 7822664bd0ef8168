// An adapter for a host that runs a command after each shell call, and shows the model the `output` that it prints.
// pith.d.ts describes every field and helper.

import { defineHost, join } from "pith";

/** What the host writes to the hook's stdin. */
interface Payload {
  session: string;
  cwd: string;
  command: string;
  output: string;
  exit_code: number;
}

export default defineHost<Payload>({
  name: "example-host",
  displayName: "example-host",
  contractVersion: 1,
  detect: ({ home }) => ({ programs: ["example-host"], folders: [join(home, ".example-host")] }),
  events: ["post-tool"],
  features: ["compact"],
  // `limit` is the number of characters past which the host cuts an output itself.
  compaction: { route: "after", limit: () => 16_000 },

  // `project` is set by `pith install --project`. Each entry must contain `hookCommand()`.
  setup({ home, project, hookCommand }) {
    const path = join(project ?? home, ".example-host/settings.json");
    const entries = { AfterShell: [{ command: hookCommand(), timeout: 10 }] };
    return { files: [{ kind: "hooks", path, at: ["hooks"], entries }], notes: ["Restart example-host."] };
  },

  // Return undefined for a payload that pith should ignore.
  read: ({ session, cwd, command, output, exit_code }) => ({
    type: "post-tool",
    session,
    cwd,
    time: Date.now(),
    shell: { command, result: { output, exitCode: exit_code } },
  }),

  // `output` is undefined when pith leaves the result unchanged.
  reply: ({ output }) => (output === undefined ? undefined : { output }),

  // `pith doctor` sends this payload through the installed hook.
  sample: (output, cwd) => ({ payload: { session: "sample", cwd, command: "make", output, exit_code: 1 } }),
});
