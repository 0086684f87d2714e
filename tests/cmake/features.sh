#!/bin/bash
# Builds and tests features/, and checks what its own tests cannot: GENERATOR.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/tests/cmake/features" project
quietly cmake -S project -B build -G "$1" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DCMAKE_INSTALL_LIBDIR:STRING=lib64 -DSANITIZED="$MIR14_SANITIZED"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure --exclude-regex ^wrong
builds_nothing build

ends 8 "The output is not as expected" ctest --test-dir build --output-on-failure -R wrong_output
ends 8 "ended with 3, not 0" ctest --test-dir build --output-on-failure -R wrong_status
ends 8 "differ in output" ctest --test-dir build --output-on-failure -R wrong_parity
complains "cannot find the plugin 'seven'" build/forgetful
said "name it in PLUGINS"

quietly cmake --install build --prefix "$scratch/first"
mv first moved
rm -rf build
[ -e moved/lib64/seven.mir14.so ] || fail "the module is not in lib64"
prints "14 generated" moved/bin/app
prints 14 moved/bin/needy
prints 5 moved/bin/off
if [[ $MIR14_SANITIZED == ON ]]; then
    skip_part "a sanitized program cannot be static"
else
    holds "no dynamic section" "$(readelf -d moved/bin/one_file)"
    prints 14 moved/bin/one_file
fi

# What follows does not depend on the generator, so one run of it is enough.
[ "$1" = Ninja ] || exit 0
rm -r project/parts
quietly cmake -S project/downstream -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DPARTS="$scratch/moved"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
