#!/bin/sh
# Installs Mir14, then moves it to where the other tests use it: BUILD CONFIGURATION PREFIX.
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"

quietly cmake --install "$1" --config "$2" --prefix "$scratch/first place"
! grep -rlF -e "$1" -e "$MIR14_SOURCE" "first place/share/mir14/cmake" ||
    fail "the package refers to where it was built"
rm -rf "$3"
mv "first place" "$3"
