#!/usr/bin/env bash
# Builds and runs a program from outside the checkout, by each CMake, pkg-config and compiler route in docs/install.md.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CXXFLAGS CMAKE_BUILD_TYPE
export CMAKE_GENERATOR="Unix Makefiles"
cp -r "$root/tests/adopt/project" "$root"/examples/manual/tour.{cpp,out} .

fail() {
    echo "$*" >&2
    exit 1
}
quietly() { "$@" >log 2>&1 || fail "$* failed: $(cat log)"; }

# Nothing but Boost may be needed, so CMake is not allowed to find the rest.
only_boost=()
for package in doctest CLI11 fmt nlohmann_json ZLIB GIF libzip SDL2 benchmark Eigen3 MPI; do
    only_boost+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# check_output TITLE PROGRAM EXPECTED
check_output() {
    local launcher=()
    if [[ $1 == *mpi ]]; then launcher=(bash "$root/tests/support/mpirun.sh" mpiexec 2); fi
    "${launcher[@]}" "$2" </dev/null | diff -u "$3" - || fail "$1: the program failed, or printed something else"
    echo "$1: works"
}

# configure_user ROUTE FROM [CMAKE_ARGS...]. The tree is kept between calls, so that CMake tests the compiler only once.
configure_user() {
    cmake -S project -B user -U '*_DIR' -U 'CMAKE_DISABLE_*' -U Boost_ROOT -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DROUTE="$1" -DFROM="$2" -DPROGRAM=core.cpp -DLINK=cellwise::cellwise -DCOMPONENTS= "${@:3}"
}

# with_cmake TITLE EXPECTED ROUTE FROM [CMAKE_ARGS...]
with_cmake() {
    quietly configure_user "${@:3}"
    quietly cmake --build user --clean-first
    local commands
    commands=$(grep '"command"' user/compile_commands.json)
    [ "$(wc -l <<<"$commands")" = 1 ] || fail "$1: more was compiled than the user's program: $commands"
    ! grep -E ' -(O|W|f|m|DNDEBUG)' <<<"$commands" || fail "$1: the user's flags were changed"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' user/CMakeCache.txt || fail "$1: the user's build type was changed"
    check_output "$1" user/program "$2"
}

# cmake_refuses TEXT ROUTE FROM [CMAKE_ARGS...]
cmake_refuses() {
    ! configure_user "${@:2}" >log 2>&1 || fail "CMake accepted ${*:2}"
    [[ $(tr -s ' \n' ' ' <log) == *"$1"* ]] || fail "CMake did not say '$1', but: $(cat log)"
}

# io_targets ROUTE FROM
io_targets() {
    local no_zip=-DCMAKE_DISABLE_FIND_PACKAGE_libzip=ON
    with_cmake "$1, cellwise::io" /dev/null "$@" -DPROGRAM=io.cpp -DLINK=cellwise::io $no_zip
    with_cmake "$1, cellwise::model_npz" /dev/null "$@" -DPROGRAM=npz.cpp -DLINK=cellwise::model_npz
    cmake_refuses "cellwise::model_npz needs libzip" "$@" -DLINK=cellwise::model_npz $no_zip
    cmake_refuses "cellwise::gif needs giflib" "$@" -DLINK=cellwise::gif -DCMAKE_DISABLE_FIND_PACKAGE_GIF=ON
}

# The working tree as it stands, committed or not.
mkdir source
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,tests,examples,benchmarks} source
quietly git -C source init -b main
quietly git -C source add .
quietly git -C source -c user.name=test -c user.email=test@example.org commit -m snapshot

# A Boost of headers alone, in a place that the compiler does not search, and one that is too old.
mkdir -p boost/include old/boost
version_header=$(g++ -M -xc++ -include boost/version.hpp /dev/null | grep -o '[^ ]*/boost/version.hpp')
ln -s "$(dirname "$version_header")" boost/include/boost
echo '#define BOOST_VERSION 107100' >old/boost/version.hpp

quietly cmake -S source -B ours -DBoost_ROOT="$PWD/boost" "${only_boost[@]}"
quietly cmake --install ours --prefix "$PWD/first"
quietly cpack --config ours/CPackConfig.cmake -B packages
mv first moved
mkdir archive
tar -xf packages/cellwise-*.tar.gz -C archive --strip-components=1
dpkg-deb -x packages/libcellwise-dev_*_all.deb deb
[[ $(dpkg-deb -f packages/*.deb Depends) == "libboost-dev (>= 1.74)" ]] || fail "the .deb needs more than Boost"

# Every package has the same headers, so the slow program that uses all three parts is built from just one.
for prefix in moved archive deb/usr; do
    diff -r source/include $prefix/include || fail "$prefix has other headers than the source"
done

export PKG_CONFIG_LIBDIR=$PWD/moved/share/pkgconfig
version=$(pkg-config --modversion cellwise)
grep -q "\"version\": \"$version\"" "$root/packaging/vcpkg/vcpkg.json" || fail "vcpkg.json is not at version $version"
echo "$version $(python3 -c 'import random; random.seed(446); print(random.randint(0, 999))')" >core.out

with_cmake "add_subdirectory" core.out add_subdirectory "$PWD/source" "${only_boost[@]}"
io_targets add_subdirectory "$PWD/source"
with_cmake "add_subdirectory, cellwise::mpi" /dev/null add_subdirectory "$PWD/source" -DPROGRAM=mpi.cpp -DLINK=cellwise::mpi
with_cmake "FetchContent" core.out FetchContent "file://$PWD/source" "${only_boost[@]}"
quietly g++ -std=c++20 -I source/include project/core.cpp -o program
check_output "plain g++" ./program core.out

rm -rf source ours # What was installed must stand without them.
with_cmake "find_package, after a move" tour.out find_package "$PWD/moved" -DPROGRAM="$PWD/tour.cpp" "${only_boost[@]}"
io_targets find_package "$PWD/moved"
cmake_refuses "cellwise::pattern_file needs zlib" find_package "$PWD/moved" -DCOMPONENTS=pattern_file "${only_boost[@]}"
cmake_refuses "cellwise::gif needs giflib" find_package "$PWD/moved" -DCOMPONENTS=io "${only_boost[@]}"
quietly configure_user find_package "$PWD/moved" -DCOMPONENTS=io -DCMAKE_DISABLE_FIND_PACKAGE_libzip=ON
with_mpi=(find_package "$PWD/moved" -DCOMPONENTS=mpi -DPROGRAM=mpi.cpp -DLINK=cellwise::mpi)
with_cmake "find_package, cellwise::mpi" /dev/null "${with_mpi[@]}"
cmake_refuses "cellwise::mpi needs MPI 3" "${with_mpi[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
cmake_refuses "no component jpeg" find_package "$PWD/moved" -DCOMPONENTS=jpeg
cmake_refuses "are 1.71" find_package "$PWD/moved" -DBoost_INCLUDE_DIR="$PWD/old"
with_cmake "CPack .deb" core.out find_package "$PWD/deb/usr" "${only_boost[@]}"
with_cmake "CPack archive, with Boost's headers alone" core.out find_package "$PWD/archive" -DBoost_ROOT="$PWD/boost"
grep -qF "$PWD/boost/include" user/compile_commands.json || fail "find_package used another Boost than Boost_ROOT"

read -ra flags < <(pkg-config --cflags --libs cellwise)
[[ ${flags[*]} == *"-I$PWD/boost/include"* ]] || fail "pkg-config does not give Boost's folder: ${flags[*]}"
quietly g++ -std=c++20 project/core.cpp "${flags[@]}" -o program
check_output "pkg-config" ./program core.out
