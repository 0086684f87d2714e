#!/bin/bash
# mir_discover_tests() makes a test of each function, and follows the sources: GENERATOR.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

run_ctest() {
    ctest --test-dir build -C Debug --no-tests=error --output-on-failure "$@"
}

cp -R "$MIR14_SOURCE/tests/cmake/discovery" project
quietly cmake -S project -B build -G "$1" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX"
ends 8 shop.NOT_BUILT run_ctest
quietly cmake --build build
builds_nothing build
prints 20 "$(find build -name shop -type f)"

ends 0 "0 tests failed out of 3" run_ctest -E Wrong
said shop.testTax
# shellcheck disable=SC2016 # The name holds a dollar sign.
said 'the rules/test odd; "name" [${x}'
ends 8 $'Compiled and on the VM:\nchecking' run_ctest -R Wrong
said "shop.hako:18: AssertionError: assertion failed: 2 == 3 in testWrong at"

echo 'function testNew() { assert(true) }' >> project/shop.hako
quietly cmake --build build
ends 0 "0 tests failed out of 1" run_ctest -R '^shop\.testNew$'
