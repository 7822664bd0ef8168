import { expect, test } from "bun:test";
import { join } from "node:path";
import { createSandbox, ROOT } from "../support/pith.ts";
import { CACHE, linkNode } from "../support/tools.ts";
import { buildPathWithout, expectMainJob } from "./main-job.ts";

/** The working tree as a repository of its own, with nothing installed or built. */
const COPY = `git -C '${ROOT}' ls-files -z | tar -C '${ROOT}' --null -T - -cf - | tar -xf - &&
  git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm source`;

/** Installing needs this machine's way to the registry. */
function online(sandbox, missing) {
  const network = Object.entries(process.env).filter(([name]) => /proxy|_CA_|CERT|^npm_config_registry$/i.test(name));
  const caches = { npm_config_cache: join(CACHE, "npm"), BUN_INSTALL_CACHE_DIR: join(CACHE, "bun") };
  return { ...Object.fromEntries(network), ...caches, PATH: buildPathWithout(sandbox, missing) };
}

/** This machine's Node and npm, wherever they are, and no Bun. */
function withNode(sandbox) {
  const env = online(sandbox, ["bun", "node", "npm", "npx"]);
  linkNode(env.PATH);
  return env;
}

test.each([
  ["the tarball of npm pack", 'npm install --global --prefix ~/npm "./$(npm pack --silent)"'],

  ["a git URL", 'npm install --global --prefix ~/npm "git+file://$PWD"'],
])("%s installs a pith that works without Node", async (_, install) => {
  const sandbox = createSandbox();
  const run = await sandbox.sh(`${COPY} && ${install} && rm -rf ./* .git && ~/npm/bin/pith --version`, {
    env: withNode(sandbox),
  });
  expect(run).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("building the binary") });
  expect(run.stderr).not.toContain("TAR_ENTRY_ERROR");
  sandbox.env.PATH = `${sandbox.home}/npm/bin:${buildPathWithout(sandbox, ["node", "bun"])}`;
  await sandbox.sh("pith install codebuddy");
  await expectMainJob(sandbox);
});

test("the README's first command works with only Node and npm", async () => {
  const sandbox = createSandbox();
  const run = await sandbox.sh(`${COPY} && npm run demo 2>&1`, { env: withNode(sandbox) });
  expect(run.stdout).toMatch(/currency XAF has no minor unit.*\[pith: full output in /s);
  expect(run.exitCode).toBe(0);
});

test("the README's first command works with only Bun", async () => {
  const sandbox = createSandbox();
  const env = online(sandbox, ["node", "npm", "npx"]);
  const run = await sandbox.sh(`ln -sf '${process.execPath}' "$PATH/bun" && ${COPY} && bun run demo 2>&1`, { env });
  expect(run.stdout).toMatch(/currency XAF has no minor unit.*\[pith: full output in /s);
  expect(run.exitCode).toBe(0);
});
