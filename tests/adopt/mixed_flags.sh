#!/usr/bin/env bash
# Files built with different -march flags link into one program, and neither is given the other's kernels.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
if [ "$(uname -m)" != x86_64 ]; then
    echo "mixed flags: skipped, since the flags are for x86-64"
    exit
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "mixed flags: $*" >&2
    exit 1
}

compile=("${CXX:-g++}" -std=c++20 -O2 -I "$root/include" -c "$root/tests/adopt/mixed_flags.cpp")
"${compile[@]}" -march=haswell -DANSWERS=tuned_answers -o tuned.o &
"${compile[@]}" -DWITH_MAIN -o baseline.o
wait $!

# The linker keeps one copy of each weak symbol, so no kernel, and nothing that one is made of, may be weak.
nm -C baseline.o tuned.o >symbols
grep -q ' t .*enter_avx2' symbols || fail "found no kernels to check"
! grep -E ' [TWi] .*(enter_(avx|baseline)|detail::Target<|detail::Lanes<)' symbols || fail "these kernels are shared"

"${CXX:-g++}" baseline.o tuned.o -o program
expected=$(./program)
[ "$(qemu-x86_64 -cpu qemu64 ./program)" = "$expected" ] || fail "the baseline file fails on a CPU without AVX"
[ "$(qemu-x86_64 -cpu max ./program tuned)" = "$expected" ] || fail "the tuned file gives other answers"
echo "mixed flags: works"
