import { expect, test } from "bun:test";
import { runsBuild } from "../../src/source/build-command.ts";
import { parseCommand } from "../../src/source/command.ts";

test.each([
  "make -j 8 CC=clang",
  "make -C lib clean all",
  "ninja -C build",
  "cmake -GNinja -B build && cmake --build build",
  "xcodebuild -configuration Release -destination generic/platform=iOS",
  "./mvnw -Dmaven.test.skip clean package",
  "npm run build:web",
  "pnpm --filter web build",
  "go build -v ./...",
  "docker compose -f prod.yml build api",
  "uv pip install -e .",
])("`%s` is a build", (command) => {
  expect(runsBuild(parseCommand(command))).toBe(true);
});

test.each([
  "go list -m all",
  "docker logs build",
  "docker run app report all",
  "cargo run -- build",
  "pip show wheel",
  "npm run export -- all",
  "make all report",
  "make -pn",
  "mvn compile dependency:tree",
  "ninja -t targets all",
  "cmake -LAH build",
  "xcodebuild -showBuildSettings",
  "npm install --dry-run",
])("`%s` is not a build, since its output is an answer", (command) => {
  expect(runsBuild(parseCommand(command))).toBe(false);
});
