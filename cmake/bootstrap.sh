#!/bin/sh
# Sets up a Debian or Ubuntu machine and builds Mir14 in build/.
#
#   cmake/bootstrap.sh [CMAKE_OPTION...]        then builds and runs apps/starter
#   cmake/bootstrap.sh test [CMAKE_OPTION...]   then runs the tests
#   cmake/bootstrap.sh install PACKAGE...       only installs those of the packages that are missing
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build

toolchain_packages="build-essential cmake ninja-build pkg-config libffi-dev libcjson-dev
    libtomlplusplus-dev coinor-libcbc-dev"
plugin_packages="libpcre2-dev libsqlite3-dev libcurl4-openssl-dev zlib1g-dev libsdl2-dev
    libutf8proc-dev libuv1-dev libmicrohttpd-dev tzdata"
test_packages="git gdb xvfb xauth xdotool curl openssl locales qemu-user neovim"
cross_targets="riscv64 aarch64 sparc64"

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

is_available() {
    apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

update_lists() {
    [ -n "${lists_are_fresh:-}" ] || as_root apt-get update -qq
    lists_are_fresh=yes
}

install_missing() {
    missing=
    for package in "$@"; do
        is_installed "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing"
    update_lists
    # shellcheck disable=SC2086 # A list of words.
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing
}

install_llvm() {
    versions="19 20 21 22 18"
    for version in $versions; do
        if is_installed "llvm-$version-dev"; then
            install_missing "libclang-$version-dev"
            return
        fi
    done
    update_lists
    for version in $versions; do
        if is_available "llvm-$version-dev"; then
            install_missing "llvm-$version-dev" "libclang-$version-dev"
            return
        fi
    done
    echo "$0: this system offers no LLVM 18 or newer; see https://apt.llvm.org" >&2
    exit 1
}

# Not every host has every cross compiler. The tests for a target run only if it is there.
install_cross_compilers() {
    wanted=
    for target in $cross_targets; do
        compiler=gcc-$target-linux-gnu
        [ "$target" != "$(uname -m)" ] || continue
        is_installed "$compiler" || update_lists
        if is_installed "$compiler" || is_available "$compiler"; then
            wanted="$wanted $compiler libc6-dev-$(echo "$target" | sed s/aarch64/arm64/)-cross"
        else
            echo "There is no $compiler for this machine, so $target will not be tested."
        fi
    done
    # shellcheck disable=SC2086 # A list of words.
    install_missing $wanted
}

build_mir14() {
    # shellcheck disable=SC2086 # Lists of words.
    install_missing $toolchain_packages $plugin_packages
    install_llvm
    [ -f "$build/CMakeCache.txt" ] || set -- -G Ninja "$@"
    cmake -S "$root" -B "$build" "$@"
    cmake --build "$build" --parallel "$(nproc)"
}

run_starter() {
    cmake -S "$root/apps/starter" -B "$build/starter" -G Ninja -DMir14_DIR="$build"
    cmake --build "$build/starter"
    "$build/starter/starter"
    echo "The tools are in $build/bin. To begin a project, copy $root/apps/starter."
}

if ! command -v apt-get >/dev/null; then
    echo "$0: this script needs Debian or Ubuntu; docs/cmake.md lists what to install elsewhere" >&2
    exit 1
fi

case ${1:-} in
install)
    shift
    install_missing "$@"
    ;;
test)
    shift
    # shellcheck disable=SC2086 # A list of words.
    install_missing $test_packages
    install_cross_compilers
    build_mir14 -DMIR14_BUILD_TESTS=ON "$@"
    ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
    ;;
"" | -[DG]*)
    build_mir14 "$@"
    run_starter
    ;;
*)
    echo "usage: $0 [test] [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac
