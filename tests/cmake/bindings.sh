#!/bin/bash
# A project with no C of its own uses zlib, SQLite and stat() through their installed headers.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/tests/cmake/bindings" project
quietly cmake -S project -B build -G "$1" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
builds_nothing build

# A header that only the depfile names.
echo '#define VERSION 8' > project/api/include/version.h
quietly cmake --build build --target app
lacks zlib_api.mir "$printed"
holds "[two words!, 9," "$(build/app)"
