// A program's name can itself be private, as in ./deploy-to-customer.sh. So only these are ever stored.
const KNOWN_PROGRAMS =
  " adb ansible ansible-playbook apk apt apt-get awk aws az bash bazel biome black brew bun bundle cargo cat clang" +
  " clang++ cmake composer conda cp ctest curl cypress dart deno df diff dmesg dnf docker docker-compose dotnet dpkg" +
  " du echo elixir env esbuild eslint fd find flake8 flutter g++ gcc gcloud gem gh git glab go golangci-lint gradle" +
  " gradlew grep head helm java javac jest journalctl jq just kubectl ls lsof make meson mix mocha mvn mvnw mypy" +
  " mysql next ninja nix nl node npm nx oxlint pacman perl php phpunit pip pip3 pith playwright pnpm podman poetry" +
  " prettier printf ps psql pulumi pylint pyright pytest python python3 rails rake rg rspec rsync rubocop ruby ruff" +
  " rustc sbt sed seq sh shellcheck sort sqlite3 ssh swift systemctl tail tar terraform tofu tox tree tsc turbo unzip" +
  " uv vite vitest wc webpack wget xargs xcodebuild yarn zig zsh ";

/** The last part of a program's path, if it is a well-known name. */
export function getKnownProgramName(path = ""): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return !name.includes(" ") && KNOWN_PROGRAMS.includes(` ${name} `) ? name : undefined;
}
