# The tests on other compilers, CPUs and sanitizers. Sourced by ./dev. Each port but no-avx is a CMake preset.
all_ports=(gcc-23 clang libcxx-23 conda-forge asan tsan no-vectors no-avx aarch64 mingw)

# Unpacks Debian's arm64 zlib and giflib under build/, so that the machine's own packages stay as they are.
fetch_arm64_libraries() (
    [ ! -d build/arm64-libraries/usr ] || return 0
    mkdir -p build/arm64-libraries/lists/partial
    cd build/arm64-libraries
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD")
    "${apt[@]}" update
    "${apt[@]}" download zlib1g-dev libgif-dev
    for package in *.deb; do dpkg-deb -x "$package" .; done
    find usr -name '*.so' -delete # links to shared libraries, which we did not fetch
)

# Installs conda-forge's newest compiler and libraries under build/. Remove build/conda-forge* to get newer ones.
fetch_conda_forge() {
    local prefix=$PWD/build/conda-forge-packages
    if [ ! -d "$prefix/conda-meta" ]; then
        if ! has_command micromamba; then
            echo "dev: the conda-forge port needs micromamba on the PATH" >&2
            exit 1
        fi
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
            gxx_linux-64 libboost-headers fmt cli11 doctest nlohmann_json zlib giflib libzip
    fi
    cp -ru /usr/include/stb "$prefix/include" # conda-forge has no stb.
}

provide_port() {
    case $1 in
        gcc-23 | no-vectors) provide "${tests[@]}" ;;
        clang) provide "${tests[@]}" "${mpi[@]}" clang-19 -- "${test_tools[@]}" ;;
        libcxx-23) provide "${tests[@]}" clang-19 libc++-19-dev libc++abi-19-dev ;;
        conda-forge)
            provide make cmake libstb-dev -- "${test_tools[@]}"
            fetch_conda_forge
            ;;
        asan) provide "${tests[@]}" "${mpi[@]}" clang-19 libclang-rt-19-dev ;;
        asan-quick | tsan) provide "${tests[@]}" clang-19 libclang-rt-19-dev ;;
        no-avx) provide "${tests[@]}" qemu-user ;;
        aarch64)
            provide "${tests[@]}" qemu-user g++-aarch64-linux-gnu
            fetch_arm64_libraries
            ;;
        mingw) provide "${tests[@]}" g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 ;;
        *)
            echo "dev: there is no port named $1. The ports are: ${all_ports[*]}" >&2
            exit 2
            ;;
    esac
}

# The ordinary build's test programs, on an emulated CPU with nothing newer than SSE3. The few tests of
# the suite "long" take a minute there, and run no kernel that the others do not.
test_without_avx() {
    configure_main ON OFF -DCELLWISE_QUICK_BUILD=OFF
    build build
    printf '%s\n' build/tests/test_* | xargs -t -P "$jobs" -I{} qemu-x86_64 -cpu qemu64 {} --minimal --test-suite-exclude=long
}

run_matrix() {
    local port
    [ $# != 0 ] || set -- "${all_ports[@]}"
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all
    for port; do
        heading "$port"
        provide_port "$port"
        if [ "$port" = no-avx ]; then
            test_without_avx
            continue
        fi
        configure --preset "$port"
        build "build/$port"
        if [ "$port" = mingw ]; then wineboot --init >/dev/null 2>&1; fi
        ctest --test-dir "build/$port" --parallel "$jobs" --output-on-failure --no-tests=error
    done
    echo "Passed on: $*"
}
