#!/bin/bash
# Shipped plugins, one file, and a library for C, all run without the build tree.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_SOURCE/tests/cmake/shipping" project
quietly cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DSANITIZED="$MIR14_SANITIZED"
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
quietly cmake --install build --prefix "$scratch/first"

quietly cmake --build build --clean-first --target namesake
quietly cmake --build build
quietly cmake --install build --prefix "$scratch/second"
quietly diff -r first second

mv first moved
rm -rf build
prints "[{answer: 42}]" moved/bin/query
prints 42 moved/bin/namesake
quietly "$MIR14_PREFIX/bin/mirc" project/query.hako -o query
prints "[{answer: 42}]" ./query

[[ $MIR14_SANITIZED != ON ]] || skip "a sanitized program cannot be static"
prints "[{answer: 42}]" moved/bin/one_file
quietly "$MIR14_PREFIX/bin/mirc" --static project/query.hako -o query
prints "[{answer: 42}]" ./query
quietly cc project/host.c -Imoved/include -Lmoved/lib -lanswer -o host
quietly env LD_LIBRARY_PATH=moved/lib ./host
