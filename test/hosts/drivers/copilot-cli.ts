import { join } from "node:path";
import { CACHE } from "../../support/tools.ts";

/** Its own option: `gpt`, for the model id that gets `apply_patch` in place of the edit tools. */
export default {
  name: "copilot-cli",
  package: `@github/copilot-${process.platform}-${process.arch}`,
  version: "1.0.102",

  start({ modules, url, prompt, resume, deny, args, gpt }) {
    return {
      argv: [
        join(modules, this.package, "copilot"),
        ...["--allow-all-tools", "-p", prompt],
        ...deny.map((program) => `--deny-tool=shell(${program})`),
        ...(resume ? ["--continue"] : []),
        ...args,
      ],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_MODEL: gpt ? "gpt-5.2" : "mock",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "dummy",
        // The program unpacks itself here, which is too slow to repeat for every sandbox.
        XDG_CACHE_HOME: join(CACHE, "hosts/copilot-cli-unpacked"),
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "bash", input: { command, description: "Run it", ...extra } }),
    edit: ({ path, from, to }) => ({ name: "edit", input: { path, old_str: from, new_str: to } }),
    write: ({ path, content }) => ({ name: "create", input: { path, file_text: content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/completed with exit code (\d+)>$/)?.[1]),
};
