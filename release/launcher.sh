#!/bin/sh
# The `pith` command of an npm install. npm links commands before it builds, so it cannot link the binary itself.
# Hooks call the binary directly.
here=$(dirname "$(readlink -f "$0")")

[ -x "$here/../dist/pith" ] || node "$here/npm-build.mjs" || exit
exec "$here/../dist/pith" "$@"
