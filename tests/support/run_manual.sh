#!/usr/bin/env bash
# run_manual.sh EXPECTED COMMAND...: runs a program from the manual in an empty folder, and compares what it prints.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"${@:2}" | diff -u "$1" -
