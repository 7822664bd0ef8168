import { mkdirSync } from "node:fs";
import { join } from "node:path";

/**
 * Its own options: `direct`, for a model that calls tools itself and not from JavaScript; `sandbox`, the host's `-s`;
 * `trusted: false`, to leave new hooks awaiting review as they do for a user; and `userShell`.
 */
export default {
  name: "codex",
  package: "@openai/codex",
  version: "0.182.0",

  start({
    modules,
    url,
    home,
    write,
    prompt,
    resume,
    deny,
    args,
    direct,
    sandbox = "workspace-write",
    trusted = true,
    userShell,
  }) {
    mkdirSync(join(home, ".codex"), { recursive: true });
    const rules = deny.map((program) => `prefix_rule(pattern=["${program}"], decision="forbidden")\n`);
    write("home/.codex/rules/deny.rules", rules.join(""));
    const config = [
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${url}/v1",env_key="DUMMY_KEY",wire_api="responses"}`,
      `sandbox_mode="${sandbox}"`,
      // Otherwise the sandbox puts a .git in the real /tmp, which every other test would take for its repository.
      "sandbox_workspace_write.exclude_slash_tmp=true",
      ...(direct ? ['model="gpt-5.5"'] : []),
      ...["analytics.enabled", "check_for_update_on_startup", "features.plugins", "features.apps"].map(
        (key) => `${key}=false`,
      ),
    ];
    return {
      argv: [
        ...(userShell ? withPasswd(write("passwd", `root:x:0:0::${home}:${userShell}\n`)) : []),
        ...["node", join(modules, "@openai/codex/bin/codex.js"), "exec", ...(resume ? ["resume", "--last"] : [])],
        ...["--skip-git-repo-check", ...(trusted ? ["--dangerously-bypass-hook-trust"] : [])],
        ...config.flatMap((setting) => ["-c", setting]),
        ...args,
        prompt,
      ],
      env: { DUMMY_KEY: "dummy" },
    };
  },

  tools: {
    shell({ command, extra }, { direct }) {
      const input = { cmd: command, yield_time_ms: 30_000, ...extra };
      if (direct) return { name: "exec_command", input };
      const call = `const { exit_code, output } = await tools.exec_command(${JSON.stringify(input)});`;
      return script(`${call} text("Process exited with code " + exit_code + "\\nOutput:\\n" + output)`);
    },
    patch: ({ text }, { direct }) =>
      direct ? { name: "apply_patch", input: text } : script(`text(await tools.apply_patch(${JSON.stringify(text)}))`),
  },

  exitStatus: ({ text }) => Number(text.match(/^Process exited with code (\d+)$/m)?.[1]),
};

const script = (code) => ({ name: "exec", input: `// @exec: {"yield_time_ms": 60000}\n${code}` });

/** The host takes the user's shell from /etc/passwd, so it gets a mount namespace with a file of its own there. */
const withPasswd = (file) => ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/passwd && exec "$@"', file];
