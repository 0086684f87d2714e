#!/bin/bash
# Builds, tests and installs settings/: before|after GENERATOR.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/tests/cmake/settings" project
quietly cmake -S project -B build -G "$2" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" -DWHEN="$1"
[[ $1 == before ]] || said "the OUTPUT_NAME of words is ignored"
quietly cmake --build build
quietly ctest --test-dir build -C Debug --no-tests=error --verbose
lacks "Only the binary was run" "$printed"
builds_nothing build

configuration=$([[ $1 == before ]] && echo Release || echo Debug)
quietly cmake --install build --config "$configuration" --prefix installed
rm -rf build
ends 1 DeepError installed/bin/app?(-debug)
holds "$(cat project/expected.txt)" "$printed"
