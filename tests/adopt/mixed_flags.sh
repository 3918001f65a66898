#!/usr/bin/env bash
# Files built with different -march and -masm flags link into one program, as docs/portability.md promises.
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
"${compile[@]}" -march=haswell -masm=intel -DANSWERS=tuned_answers -o tuned.o &
"${compile[@]}" -DWITH_MAIN -o baseline.o
wait $!

# Intel syntax reverses operands, and the wrong order may still assemble. So all our x86 assembly must be run.
objdump -d tuned.o >instructions
for name in $(grep -rh 'asm("' "$root/include" | grep -v '"=w"' | grep -oP 'asm\("\{?\K\w+'); do # w is Arm's
    grep -qw "$name" instructions || fail "mixed_flags.cpp does not reach the inline $name"
done

# A kernel is not shared by itself, so it always comes from the same file as the function that calls it.
nm -C baseline.o tuned.o >symbols
grep -q ' t .*enter_avx2' symbols || fail "found no kernels to check"
! grep -E ' [TWi] .*(enter_(avx|baseline)|detail::Target<|detail::Lanes<)' symbols || fail "these kernels are shared"

# Those callers are shared, and the linker keeps the first copy. So each order runs another file's kernels.
"${CXX:-g++}" baseline.o tuned.o -o baseline_first
"${CXX:-g++}" tuned.o baseline.o -o tuned_first
expected=$(./baseline_first | sed -n 1p)

# agrees COMMAND...: every kernel gives the expected answers.
agrees() {
    local answers
    answers=$("$@" | sort -u) || fail "$* failed"
    [ "$answers" = "$expected" ] || fail "$* printed $answers, and not $expected"
}
agrees qemu-x86_64 -cpu qemu64 ./baseline_first
# qemu has no AVX-512, so this machine is used if it can run the tuned file.
with_avx2=(qemu-x86_64 -cpu max)
if grep -qw avx2 /proc/cpuinfo; then with_avx2=(); fi
for program in ./baseline_first ./tuned_first; do
    agrees "${with_avx2[@]}" $program
    agrees "${with_avx2[@]}" $program tuned
done
echo "mixed flags: works"
