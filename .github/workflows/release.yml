name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Bun compiles to machine code only for the system that it runs on. If an optional target's job fails, the release
  # cross-compiles that target to bytecode.
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: darwin-arm64, runner: macos-latest, tests: test:unit, optional: false }
          - { target: linux-arm64, runner: ubuntu-24.04-arm, tests: test:unit, optional: false }
          - { target: darwin-x64, runner: macos-15-intel, tests: test:unit, optional: true }
          - { target: windows-x64, runner: windows-latest, tests: test:portable, optional: true }
          - { target: linux-x64-musl, runner: ubuntu-24.04, tests: test:portable, optional: true }
          - { target: linux-arm64-musl, runner: ubuntu-24.04-arm, tests: test:portable, optional: true }
    runs-on: ${{ matrix.runner }}
    continue-on-error: ${{ matrix.optional }}
    timeout-minutes: 30
    env:
      BUILD_AND_TEST: npm run setup && npm run ${{ matrix.tests }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - if: ${{ !endsWith(matrix.target, '-musl') }}
        run: sh -c "$BUILD_AND_TEST"
        shell: bash
      - if: ${{ endsWith(matrix.target, '-musl') }}
        run: docker run --rm --volume "$PWD:/pith" --workdir /pith node:26-alpine sh -c "apk add bash git && $BUILD_AND_TEST"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/pith
            dist/pith.exe

  release:
    needs: native
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - run: npm test
      - uses: actions/download-artifact@v4
        with:
          path: dist/native
      - run: npm run release
        env:
          PITH_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
