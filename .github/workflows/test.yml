name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - name: Let the hosts' sandboxes make namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        shell: bash -el {0}

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm test
      - run: brew install ripgrep tmux
      - name: Run the real hosts that use the in-shell route, under Apple's bash 3.2 and zsh
        run: >-
          npx bun test --timeout 300000
          test/hosts/claude-code.test.ts test/hosts/codex.test.ts test/hosts/droid.test.ts
          test/hosts/in-shell.test.ts test/hosts/timeouts.test.ts

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm run setup
      - name: Run the tests that need no POSIX shell
        run: npm run test:portable
