# Finds what the pinned test run cannot: a change in a host's internals, and a property that fails under another seed.
name: Scheduled

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Every driver in test/hosts/drivers, at the latest version of the npm package that it names.
  hosts:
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
      - run: .ci/packages && npm run setup && npm run test:hosts
        shell: bash -el {0}
        env:
          HOST_VERSIONS: latest

  properties:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: .ci/packages && npm run setup && npm run test:unit -- --timeout 1800000
        env:
          PROPERTY_SEED: random
          PROPERTY_RUNS: 10
