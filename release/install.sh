#!/bin/sh
# Installs pith on Linux or macOS, after checking the download against the release's SHA256SUMS.
#   PITH_INSTALL_DIR   where the binary goes; default ~/.local/bin
#   PITH_DOWNLOAD_URL  where the release's files are, for a mirror
set -eu

fail() {
  echo "pith: $1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

archive_name() {
  case "$(uname -m)" in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac
  case "$(uname -s)" in
    Darwin) echo "pith-darwin-$cpu.tar.xz" ;;
    Linux)
      if ldd --version 2>&1 | grep -q musl; then cpu=$cpu-musl; fi
      if has xz; then echo "pith-linux-$cpu.tar.xz"; else echo "pith-linux-$cpu.tar.gz"; fi
      ;;
    *) fail "there is no build for $(uname -s); on Windows, use Scoop or the zip file" ;;
  esac
}

download() {
  if has curl; then curl -fsSL -o "$work/$1" "$url/$1"; else wget -qO "$work/$1" "$url/$1"; fi ||
    fail "could not download $url/$1"
}

checksum() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# In a function, so that a download of this script that breaks off runs nothing.
main() {
  url=${PITH_DOWNLOAD_URL:-@DOWNLOAD_URL@}
  dir=${PITH_INSTALL_DIR:-$HOME/.local/bin}
  archive=$(archive_name)
  mkdir -p "$dir"
  # Beside the target, so that the last step is a rename and no hook ever meets half a binary.
  work=$(mktemp -d "$dir/.pith.XXXXXX")
  trap 'rm -rf "$work"' EXIT

  download SHA256SUMS
  download "$archive"
  grep -qxF "$(checksum "$work/$archive")  $archive" "$work/SHA256SUMS" ||
    fail "$archive does not match its checksum; nothing was installed"
  tar -xf "$work/$archive" -C "$work" pith
  version=$("$work/pith" --version) || fail "the binary does not start here; on Alpine it needs: apk add libstdc++"
  mv -f "$work/pith" "$dir/pith"

  echo "Installed pith $version in $dir."
  case ":$PATH:" in
    *":$dir:"*) echo "Next, run: pith install" ;;
    *) echo "Add that directory to your PATH, then run: pith install" ;;
  esac
}

main
