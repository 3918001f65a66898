# Finds out which Debian packages are missing, and installs them or names them. Sourced by ./dev.

has_command() { command -v "$1" >/dev/null; }
has_header() { printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1; }

# Looks for what the package provides, so that a copy installed some other way counts too.
has_package() {
    case $1 in
        g++) has_command "${CXX:-c++}" ;;
        ninja-build) has_command ninja ;;
        libboost-dev) has_header boost/random/mersenne_twister.hpp ;;
        libcli11-dev) has_header CLI/App.hpp ;;
        libfmt-dev) has_header fmt/format.h ;;
        libsdl2-dev) has_header SDL2/SDL.h ;;
        libfreetype-dev) has_header freetype2/ft2build.h || has_header ft2build.h ;;
        nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
        zlib1g-dev) has_header zlib.h ;;
        libgif-dev) has_header gif_lib.h ;;
        libzip-dev) has_header zip.h ;;
        libstb-dev) has_header stb/stb_image_write.h || has_header stb_image_write.h ;;
        doctest-dev) has_header doctest/doctest.h ;;
        libbenchmark-dev) has_header benchmark/benchmark.h ;;
        libeigen3-dev) has_header eigen3/Eigen/Sparse ;;
        mpi-default-dev) has_command mpicxx ;;
        mpi-default-bin) has_command mpiexec ;;
        golly) has_command bgolly ;;
        time) type -P time >/dev/null ;;
        xvfb) has_command Xvfb ;;
        x11-apps) has_command xwd ;;
        x11-xkb-utils) has_command setxkbmap ;;
        qemu-user) has_command qemu-x86_64 ;;
        *) has_command "$1" || [[ $(dpkg-query -W -f='${Status}' "$1" 2>/dev/null) == *"ok installed" ]] ;;
    esac
}

apt_install() {
    has_command apt-get || return 1
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0)
    if [ "$(id -u)" != 0 ]; then
        has_command sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo true; }; } || return 1
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing $*"
    "${apt[@]}" update || true # One stale source should not stop the others from serving.
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# provide REQUIRED... [-- OPTIONAL...]: exits if a required package is missing and cannot be installed.
provide() {
    local package missing=() required=true essential=false
    for package; do
        if [ "$package" = -- ]; then
            required=false
        elif ! has_package "$package"; then
            missing+=("$package")
            if $required; then essential=true; fi
        fi
    done
    if [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"; then
        return
    fi
    if $essential; then
        echo "dev: some packages are missing, and cannot be installed from here. As root on Debian, run" >&2
        echo "    apt-get install ${missing[*]}" >&2
        echo "Elsewhere, install your system's equivalents." >&2
        exit 1
    fi
    echo "dev: going on without these optional packages: ${missing[*]}" >&2
}
