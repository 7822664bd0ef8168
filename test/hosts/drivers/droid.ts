import { join } from "node:path";

/** Its own option: `openai`, for a model that is offered `patch` in place of `edit` and `write`. */
export default {
  name: "droid",
  package: "droid",
  version: "0.215.0",

  start({ modules, url, write, prompt, deny, args, openai }) {
    const model = { model: openai ? "gpt-5" : "mock", id: "custom:mock", displayName: "mock", apiKey: "dummy" };
    const route = openai ? { provider: "openai", baseUrl: `${url}/v1` } : { provider: "anthropic", baseUrl: url };
    write(
      "home/.factory/settings.local.json",
      JSON.stringify({ cloudSessionSync: false, customModels: [{ ...model, ...route }], commandBlocklist: deny }),
    );
    return {
      argv: [
        join(modules, `@factory/cli-${process.platform}-${process.arch}/bin/droid`),
        ...["exec", "-m", "custom:mock", "--auto", "high", ...args, prompt],
      ],
      env: {
        FACTORY_API_KEY: "dummy",
        FACTORY_AIRGAP_ENABLED: "true",
        FACTORY_API_BASE_URL: url,
        FACTORY_DISABLE_KEYRING: "true",
        FACTORY_OTEL_ENABLED: "false",
        FACTORY_DROID_AUTO_UPDATE_ENABLED: "false",
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({
      name: "Execute",
      input: { command, summary: "Run it", riskLevel: "low", riskLevelReason: "Local", ...extra },
    }),
    edit: ({ path, from, to }) => ({ name: "Edit", input: { file_path: path, old_str: from, new_str: to } }),
    write: ({ path, content }) => ({ name: "Create", input: { file_path: path, content } }),
    patch: ({ text }) => ({ name: "ApplyPatch", input: { input: text } }),
  },

  exitStatus: ({ text }) => Number(text.match(/exit code: (\d+)\)|exited with code (\d+)\]/)?.findLast(Boolean)),
};
