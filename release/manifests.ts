import { description, license, version } from "../package.json";
import { listArchiveNames, type Target } from "./targets.ts";

export interface Published {
  /** The repository's web address. */
  repository: string;
  /** By archive name. */
  checksums: Map<string, string>;
}

export function getDownloadUrl(repository: string, release = version): string {
  return `${repository}/releases/download/v${release}`;
}

export function buildHomebrewFormula(published: Published): string {
  const source = (target: Target): string => {
    const { url, hash } = describeArchive(target, published);
    return `url "${url}"\n      sha256 "${hash}"`;
  };
  return `class Pith < Formula
  desc "${description}"
  homepage "${published.repository}"
  version "${version}"
  license "${license}"

  on_macos do
    on_arm do
      ${source("darwin-arm64")}
    end
    on_intel do
      ${source("darwin-x64")}
    end
  end

  on_linux do
    on_arm do
      ${source("linux-arm64")}
    end
    on_intel do
      ${source("linux-x64")}
    end
  end

  def install
    bin.install "pith"
    generate_completions_from_executable(bin/"pith", "completions")
  end

  def caveats
    "Run \`pith install\` to connect pith to your coding agents."
  end

  test do
    assert_equal "hello\\n", shell_output("#{bin}/pith wrap -- echo hello")
  end
end
`;
}

export function buildScoopManifest(published: Published): string {
  const manifest = {
    version,
    description,
    homepage: published.repository,
    license,
    architecture: { "64bit": describeArchive("windows-x64", published) },
    bin: "pith.exe",
    notes: "Run 'pith install' to connect pith to your coding agents.",
    checkver: { github: published.repository },
    autoupdate: {
      architecture: {
        "64bit": { url: `${getDownloadUrl(published.repository, "$version")}/${listArchiveNames("windows-x64")[0]}` },
      },
      hash: { url: "$baseurl/SHA256SUMS" },
    },
  };
  return `${JSON.stringify(manifest, null, 4)}\n`;
}

function describeArchive(target: Target, { repository, checksums }: Published): { url: string; hash?: string } {
  const [name] = listArchiveNames(target);
  return { url: `${getDownloadUrl(repository)}/${name}`, hash: checksums.get(name) };
}
