import { chmodSync, copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "pathe";
import { compileBinary, ROOT } from "./compile.ts";
import { buildHomebrewFormula, buildScoopManifest, getDownloadUrl } from "./manifests.ts";
import { getRepositoryUrl } from "./repository.ts";
import { downloadRuntime, getExecutableName, isThisSystem, listArchiveNames, TARGETS, type Target } from "./targets.ts";

/** A name that can never resolve, for builds that are not to be published. */
const UNPUBLISHED = "https://example.invalid/pith";

/** Writes everything that a release publishes into `outDir`. */
export async function buildRelease(outputDirectory: string): Promise<void> {
  const repository = getRepositoryUrl(process.env.PITH_REPOSITORY) ?? UNPUBLISHED;
  if (repository === UNPUBLISHED)
    console.warn(`The repository's address is not set, so the files point to ${UNPUBLISHED}.`);
  rmSync(outputDirectory, { recursive: true, force: true });
  await Promise.all(TARGETS.map((target) => buildArchives(target, outputDirectory)));

  const checksums = new Map<string, string>();
  for (const name of TARGETS.flatMap(listArchiveNames)) {
    const archive = Bun.file(join(outputDirectory, name));
    checksums.set(name, Bun.SHA256.hash(await archive.bytes(), "hex"));
    console.log(`${name.padEnd(32)}${(archive.size / 1e6).toFixed(1)} MB`);
  }
  const script = await Bun.file(join(import.meta.dir, "install.sh")).text();
  writeFileSync(
    join(outputDirectory, "SHA256SUMS"),
    [...checksums].map(([name, hash]) => `${hash}  ${name}\n`).join(""),
  );
  writeFileSync(join(outputDirectory, "pith.rb"), buildHomebrewFormula({ repository, checksums }));
  writeFileSync(join(outputDirectory, "pith.json"), buildScoopManifest({ repository, checksums }));
  writeFileSync(join(outputDirectory, "install.sh"), script.replace("@DOWNLOAD_URL@", getDownloadUrl(repository)), {
    mode: 0o755,
  });
}

async function buildArchives(target: Target, outputDirectory: string): Promise<void> {
  const stagingDirectory = join(outputDirectory, target);
  const files = [getExecutableName("pith", target), "LICENSE"];
  mkdirSync(stagingDirectory, { recursive: true });
  await buildBinary(target, join(stagingDirectory, getExecutableName("pith", target)));
  copyFileSync(join(ROOT, "LICENSE"), join(stagingDirectory, "LICENSE"));
  for (const name of listArchiveNames(target)) {
    const command = name.endsWith(".zip") ? ["zip", "-q9X"] : ["tar", "--owner=0", "--group=0", "-caf"];
    await Bun.$`${command} ${join(outputDirectory, name)} ${files}`.cwd(stagingDirectory);
  }
  rmSync(stagingDirectory, { recursive: true });
}

/** A binary that was built on its own system is the faster one, so one that was put in `dist/native/` is preferred. */
async function buildBinary(target: Target, outfile: string): Promise<void> {
  const native = join(ROOT, "dist/native", target, getExecutableName("pith", target));
  if (existsSync(native)) {
    copyFileSync(native, outfile);
    chmodSync(outfile, 0o755);
  } else if (isThisSystem(target)) await compileBinary(outfile);
  else await compileBinary(outfile, { target: `bun-${target}`, runtime: await downloadRuntime(target) });
}
