#!/usr/bin/env bash
# Builds and runs a program that uses all three parts from outside the checkout, by each route that docs/install.md gives.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CXXFLAGS CMAKE_BUILD_TYPE
export CMAKE_GENERATOR="Unix Makefiles"
cp -r "$root/tests/adopt/project" "$root/examples/manual/tour.cpp" .

fail() {
    echo "$*" >&2
    exit 1
}
quietly() { "$@" >log 2>&1 || fail "$* failed: $(cat log)"; }

# Nothing but Boost may be needed, so CMake is not allowed to find the rest.
only_boost=()
for package in doctest CLI11 fmt nlohmann_json ZLIB GIF SDL2 benchmark Eigen3; do
    only_boost+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

check_output() {
    "$2" | diff -u "$root/examples/manual/tour.out" - || fail "$1: the program printed something else"
    echo "$1: works"
}

# with_cmake TITLE ROUTE FROM
with_cmake() {
    rm -rf user
    quietly cmake -S project -B user -DROUTE="$2" -DFROM="$3" -DPROGRAM="$PWD/tour.cpp" \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${only_boost[@]}"
    quietly cmake --build user
    local commands
    commands=$(grep '"command"' user/compile_commands.json)
    [ "$(wc -l <<<"$commands")" = 1 ] || fail "$1: more was compiled than the user's program: $commands"
    ! grep -E ' -(O|W|f|m|DNDEBUG)' <<<"$commands" || fail "$1: the user's flags were changed"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' user/CMakeCache.txt || fail "$1: the user's build type was changed"
    check_output "$1" user/program
}

# with_compiler TITLE FLAGS...
with_compiler() {
    quietly g++ -std=c++20 tour.cpp "${@:2}" -o program
    check_output "$1" ./program
}

# The working tree as it stands, committed or not.
mkdir source
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,tests,examples,benchmarks} source
quietly git -C source init -b main
quietly git -C source add .
quietly git -C source -c user.name=test -c user.email=test@example.org commit -m snapshot

quietly cmake -S source -B ours "${only_boost[@]}"
quietly cmake --install ours --prefix "$PWD/first"
quietly cpack --config ours/CPackConfig.cmake -B packages
mv first moved
mkdir archive
tar -xf packages/cellwise-*.tar.gz -C archive --strip-components=1
dpkg-deb -x packages/libcellwise-dev_*_all.deb deb
[[ $(dpkg-deb -f packages/*.deb Depends) == "libboost-dev (>= 1.74)" ]] || fail "the .deb needs more than Boost"

with_cmake "add_subdirectory" add_subdirectory "$PWD/source"
with_cmake "FetchContent" FetchContent "file://$PWD/source"
with_compiler "plain g++" -I source/include
rm -rf source ours # What was installed must stand without them.
with_cmake "find_package, after a move" find_package "$PWD/moved"
with_cmake "CPack archive" find_package "$PWD/archive"
with_cmake "CPack .deb" find_package "$PWD/deb/usr"
read -ra flags < <(PKG_CONFIG_LIBDIR=$PWD/moved/share/pkgconfig pkg-config --cflags --libs cellwise)
with_compiler "pkg-config" "${flags[@]}"
