#!/usr/bin/env bash
# run.sh SECONDS [NAME...]: builds each libFuzzer target in this folder, and runs it from its seeds, one on each core.
# The corpus grows in build/fuzz/. Each target's log is saved there, and so is an input that fails.
set -euo pipefail
cd "$(dirname "$0")/../.."
export seconds=$1
shift
[ $# != 0 ] || set -- $(basename -s .cpp tests/fuzz/*.cpp)

# fuzz NAME: prints one line if the target passes, and the end of its log if not.
fuzz() {
    local name=$1 program=build/fuzz/$1
    mkdir -p "$program-corpus"
    if {
        clang++-19 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Iinclude -Itests \
            "tests/fuzz/$name.cpp" -lz -lzip -o "$program" &&
            "$program" -max_total_time="$seconds" -timeout=20 -rss_limit_mb=1024 -verbosity=0 -print_final_stats=1 \
                -artifact_prefix="$program-" "$program-corpus" "tests/fuzz/seeds/$name"
    } >"$program.log" 2>&1; then
        echo "$name: passed $(awk '/^stat::number_of_executed_units/ { print $2 }' "$program.log") inputs"
    else
        printf '%s: FAILED. The end of %s:\n%s\n' "$name" "$program.log" "$(tail -n 80 "$program.log")"
        return 1
    fi
}
export -f fuzz

if ! printf '%s\n' "$@" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} bash -c 'fuzz "$1"' fuzz {}; then
    echo "fuzz: some targets failed" >&2
    exit 1
fi
echo "fuzz: all targets passed"
