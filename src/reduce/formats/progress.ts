// Patterns see a line without its indentation. Each needs more than a verb: a version, a size, a hash or a counter.

import type { LineFormat } from "./format.ts";

export const PROGRESS_FORMATS: LineFormat[] = [
  {
    tools: "cargo",
    pattern: /^(?:Compiling|Checking|Downloading|Downloaded|Fresh|Documenting) [\w-]+ v\d+\.\d+\S*(?: \(\S+\))?$/,
    example: "Compiling serde v1.0.200",
  },
  { tools: "go", pattern: /^go: downloading \S+ v\S+$/, example: "go: downloading golang.org/x/text v0.14.0" },
  { tools: "apt", pattern: /^(?:Get|Hit):\d+ \w+:\/\//, example: "Get:1 http://deb.example/debian bookworm InRelease" },
  {
    tools: "dpkg",
    pattern: /^(?:Unpacking|Setting up|Processing triggers for) \S+ \(\S+\)(?: over \(\S+\))? \.\.\.$/,
    example: "Setting up ruby (1:3.1) ...",
  },
  {
    tools: "dpkg",
    pattern: /^(?:Selecting previously unselected package \S+|Preparing to unpack \S+ \.\.\.)$/,
    example: "Preparing to unpack .../ruby_3.1_amd64.deb ...",
  },
  {
    tools: "pip, uv",
    pattern: /^(?:Downloading|Using cached) \S+ \([\d.]+ ?[kKMG]?i?(?:B|bytes)\)$/,
    example: "Downloading idna-3.7-py3-none-any.whl (66 kB)",
  },
  {
    tools: "git",
    pattern:
      /^(?:remote: )?(?:(?:Receiving|Counting|Compressing|Enumerating|Writing|Unpacking) objects|Resolving deltas|Updating files): +\d/,
    example: "Receiving objects: 100% (20/20), done.",
  },
  {
    tools: "CMake, Ninja",
    pattern: /^\[(?: *\d+%|\d+\/\d+)\] (?:Building \w+ object|Linking \w+ \w+(?: library)?|Compiling \S+ object) \S+$/,
    example: "[ 45%] Building CXX object src/fee.cpp.o",
  },
  {
    tools: "SwiftPM",
    pattern: /^\[\d+\/\d+\] (?:Compiling \w+ \S+\.\w+|Emitting module \w+|Write \S+)$/,
    example: "[12/90] Compiling Shop Fee.swift",
  },
  {
    tools: "pnpm",
    pattern: /^Progress: resolved \d+, /,
    example: "Progress: resolved 9, reused 0, downloaded 4, added 0",
  },
  {
    tools: "docker",
    pattern:
      /^[\da-f]{12}: (?:Pulling fs layer|Waiting|Downloading|Verifying Checksum|Download complete|Extracting|Pull complete|Already exists)\b/,
    example: "4f4fb700ef54: Pull complete",
  },
  {
    tools: "BuildKit",
    pattern: /^#\d+ (?:extracting )?sha256:[\da-f]{64}(?: [\d.]+\w*B \/ [\d.]+\w*B)?(?: [\d.]+s)?(?: done)?$/,
    example: `#5 sha256:${"ab".repeat(32)} 1.05MB / 3.4MB 0.2s`,
  },
  { tools: "pytest", pattern: /^[.sxXFE]+ +\[ *\d+%\]$/, example: "......s..F..... [ 20%]" },
  {
    tools: "pip, wget",
    pattern: /^[━╸╺ ]{8,}[\d.]+\/[\d.]+ \w+ .*(?:eta |:\d\d$)|^\d+K[. ]{20,} \d+% /,
    example: "━━━━━━━━━━━━ 66.8/66.8 kB 3.1 MB/s eta 0:00:00",
  },
];
