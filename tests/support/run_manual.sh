#!/usr/bin/env bash
# run_manual.sh PROGRAM EXPECTED: runs a program from the manual in an empty folder, and compares what it prints.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$1" | diff -u "$2" -
