#!/bin/bash
# An app of apps/ builds from the installed package, and passes its own tests: NAME.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/apps/$1" project
quietly cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
builds_nothing build
