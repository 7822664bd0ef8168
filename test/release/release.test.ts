import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { createSandbox, ROOT } from "../support/pith.ts";
import { installCondaProgram } from "../support/tools.ts";
import { buildPathWithout, expectMainJob } from "./main-job.ts";

const OUT = join(ROOT, "dist/release");
let tampered = false;
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const name = new URL(request.url).pathname.replace(`/pith/releases/download/v${version}/`, "");
    if (!readdirSync(OUT).includes(name)) return new Response("", { status: 404 });
    return new Response(tampered && name.startsWith("pith-") ? "not the archive" : Bun.file(join(OUT, name)));
  },
});
const repository = `http://127.0.0.1:${server.port}/pith`;

beforeAll(async () => {
  await Bun.$`${process.execPath} run release`.cwd(ROOT).env({ ...process.env, PITH_REPOSITORY: repository });
}, 1_200_000);
afterAll(() => server.stop(true));

test.each([
  ["linux-x64.tar.xz", /ELF 64-bit .* x86-64, .*ld-linux-x86-64/],
  ["linux-arm64.tar.xz", /ELF 64-bit .* aarch64, .*ld-linux-aarch64/],
  ["linux-x64-musl.tar.gz", /ELF 64-bit .* x86-64, .*ld-musl-x86_64/],
  ["linux-arm64-musl.tar.gz", /ELF 64-bit .* aarch64, .*ld-musl-aarch64/],
  ["darwin-arm64.tar.xz", /Mach-O 64-bit arm64 executable/],
  ["darwin-x64.tar.xz", /Mach-O 64-bit x86_64 executable/],
  ["windows-x64.zip", /PE32\+ executable .*x86-64/],
])("pith-%s holds a binary for that system", async (name, format) => {
  const unpack = name.endsWith(".zip") ? "unzip -q" : "tar -xf";
  const run = await createSandbox().sh(`${unpack} '${OUT}/pith-${name}' && test -f LICENSE && file pith* && rm pith*`);
  expect(run.stdout).toMatch(format);
});

test("SHA256SUMS covers every archive", async () => {
  const run = await createSandbox().run(["sha256sum", "--check", "SHA256SUMS"], { cwd: OUT });
  const archives = readdirSync(OUT).filter((name) => name.startsWith("pith-"));
  expect(run.stdout.trim().split("\n").sort()).toEqual(archives.map((name) => `${name}: OK`).sort());
});

test("the formula is Ruby, and it and the manifest name real downloads by their checksums", async () => {
  expect((await createSandbox().run(["ruby", "-wc", join(OUT, "pith.rb")])).stdout).toBe("Syntax OK\n");
  const formula = [...readFileSync(join(OUT, "pith.rb"), "utf8").matchAll(/url "(?<url>.+)"\s+sha256 "(?<hash>.+)"/g)];
  const manifest = await Bun.file(join(OUT, "pith.json")).json();
  const downloads = [...formula.map(({ groups }) => groups), manifest.architecture["64bit"]];
  expect(downloads).toHaveLength(5);
  for (const { url, hash } of downloads) expect(Bun.SHA256.hash(await (await fetch(url)).bytes(), "hex")).toBe(hash);
});

describe("install.sh", () => {
  const installer = `curl -fsSL ${repository}/releases/download/v${version}/install.sh | sh`;

  test.each([
    ["with xz", []],
    ["without xz", ["xz"]],
  ])("installs into an empty home with no Bun or Node, %s", async (_, missing) => {
    const sandbox = createSandbox();
    sandbox.env.PATH = `${sandbox.home}/.local/bin:${buildPathWithout(sandbox, ["node", "bun", ...missing])}`;
    expect((await sandbox.sh(installer)).stdout).toContain(`Installed pith ${version}`);
    expect(readdirSync(join(sandbox.home, ".local/bin"))).toEqual(["pith"]);
    await sandbox.sh("pith install gemini-cli codebuddy");
    await expectMainJob(sandbox);
  });

  test("refuses a download that does not match its checksum", async () => {
    const sandbox = createSandbox();
    tampered = true;
    const run = await sandbox.sh(installer);
    tampered = false;
    expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("does not match its checksum") });
    expect(readdirSync(join(sandbox.home, ".local/bin"))).toEqual([]);
  });
});

test("hooks still work after an upgrade that moves the real file, as Homebrew's does", async () => {
  const sandbox = createSandbox();
  const prefix = join(sandbox.root, "brew");
  mkdirSync(prefix);
  sandbox.env.PATH = `${prefix}/bin:${buildPathWithout(sandbox, ["node", "bun"])}`;
  const pour = (release) => `cd '${prefix}' && rm -rf Cellar && mkdir -p bin opt Cellar/pith/${release}/bin &&
    tar -xf '${OUT}/pith-linux-${process.arch}.tar.gz' -C Cellar/pith/${release}/bin pith &&
    ln -sfn ../Cellar/pith/${release}/bin/pith bin/pith && ln -sfn ../Cellar/pith/${release} opt/pith`;
  await sandbox.sh(`${pour("1.0.0")} && pith install codebuddy && ${pour("1.0.1")}`);
  expect(existsSync(join(prefix, "Cellar/pith/1.0.0"))).toBe(false);
  await expectMainJob(sandbox);
});

test("the workflows, shell scripts and Python scripts pass their linters", async () => {
  const shellcheck = installCondaProgram("shellcheck", "shellcheck");
  const workflows = readdirSync(join(ROOT, ".github/workflows")).map((name) => `.github/workflows/${name}`);
  for (const argv of [
    [installCondaProgram("actionlint", "actionlint"), `-shellcheck=${shellcheck}`, ...workflows],
    [shellcheck, ".ci/run", ".ci/packages", "release/install.sh", "release/launcher.sh"],
    [installCondaProgram("ruff", "ruff"), "check", "--quiet", "--no-cache", "test/bench"],
  ]) {
    expect(await createSandbox().run(argv, { cwd: ROOT })).toMatchObject({ stdout: "", exitCode: 0 });
  }
});
