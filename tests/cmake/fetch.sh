#!/bin/bash
# Mir14 as a subproject, fetched from a git URL. This is the one test that builds Mir14 again.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

mkdir repository
(cd "$MIR14_SOURCE" &&
    cp -R CMakeLists.txt cmake plugins runtime std toolchain "$scratch/repository")
quietly git -C repository init -b main
quietly git -C repository add .
quietly git -C repository -c user.name=test -c user.email=test@example.invalid \
    -c commit.gpgsign=false commit -m "Take a snapshot"

cp -R "$MIR14_SOURCE/apps/starter" project
cat >project/fetch.cmake <<'END'
# None of these may change how Mir14 itself is built.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_LINK_LIBRARIES_ONLY_TARGETS ON)
set(CMAKE_MAP_IMPORTED_CONFIG_NOCONFIG Absent)
string(APPEND CMAKE_C_FLAGS " -Wall -Wfloat-equal -Werror -ffast-math")
add_compile_options(-Wshadow)
include(FetchContent)
FetchContent_Declare(Mir14 GIT_REPOSITORY "${URL}" GIT_TAG main)
FetchContent_MakeAvailable(Mir14)
END
sed -i 's/^find_package.*/include(fetch.cmake)/' project/CMakeLists.txt
quietly cmake -S project -B build -G Ninja -DURL="file://$scratch/repository"
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "the build type was changed"
# Only what the starter and its test need: the rest would take as long again.
set -- build --parallel 2 --target starter starter_mir14_vm
quietly cmake --build "$@"
quietly ctest --test-dir build --no-tests=error --output-on-failure
said "0 tests failed out of 1"
builds_nothing "$@"

quietly cmake --install build --prefix "$scratch/installed"
prints "installed/bin/starter
installed/lib/counter.mir14.so" sh -c 'find installed -type f | sort'
