#!/bin/bash
# A build shows each warning once, and follows COMPILE_WARNING_AS_ERROR.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

mkdir project
echo 'export function shout(count: int): string { return count.toUpper() }' >project/part.hako
echo 'box A { f() {} f() {} }' >>project/part.hako
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(warnings LANGUAGES C)
find_package(Mir14 0.1 REQUIRED)
add_mir_library(part STATIC part.hako OPTIONS -Wall ${CHOICES})
END

quietly cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX"
ends 0 "part.hako:1:58: warning: int has no method 'toUpper'" cmake --build build
equal 2 "$(grep -c ': warning: ' <<<"$printed")"

quietly cmake build -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
ends 1 "[-Werror=missing-member]" cmake --build build

quietly cmake build "-DCHOICES=-Wno-error=missing-member;-Wno-replaced-method"
ends 0 "[-Wmissing-member]" cmake --build build
