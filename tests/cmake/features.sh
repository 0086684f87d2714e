#!/bin/sh
# Builds and tests features/, and checks what its own tests cannot: GENERATOR.
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/tests/cmake/features" project
quietly cmake -S project -B build -G "$1" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DCMAKE_INSTALL_LIBDIR:STRING=lib64 -DSANITIZED="$MIR14_SANITIZED"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure --exclude-regex ^wrong
builds_nothing build

refuses "The output is not as expected" ctest --test-dir build --output-on-failure -R wrong_output
refuses "ended with 3, not 0" ctest --test-dir build --output-on-failure -R wrong_status
refuses "differ in output" ctest --test-dir build --output-on-failure -R wrong_parity
refuses "cannot find the plugin 'seven'" build/forgetful
said "name it in PLUGINS"

quietly cmake --install build --prefix "$scratch/first"
mv first moved
rm -rf build
[ -e moved/lib64/seven.mir14.so ] || fail "the module is not in lib64"
prints "14 generated" moved/bin/app
prints 14 moved/bin/needy
prints 5 moved/bin/off
if [ -e moved/bin/one_file ]; then
    readelf -d moved/bin/one_file | grep -q "no dynamic section" || fail "one_file is not static"
    prints 14 moved/bin/one_file
fi

[ "$1" = Ninja ] || exit 0
rm -r project/parts
quietly cmake -S project/downstream -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DPARTS="$scratch/moved"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
