#!/bin/bash
# Mir14's own build fails if a stage includes a later one, however the path is spelt.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

ln -s "$tests/../cmake" cmake
cat > CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.22)
project(Mir14 LANGUAGES C)
include(cmake/Internal.cmake)
add_subdirectory(toolchain/first)
add_subdirectory(toolchain/front/second)
add_subdirectory(toolchain/front/third)
END
for stage in first front/second front/third; do
    name=${stage#*/}
    mkdir -p "toolchain/$stage"
    echo "mir14_add_stage($name SOURCES $name.c)" > "toolchain/$stage/CMakeLists.txt"
    echo "#include \"$stage/$name.h\"" > "toolchain/$stage/$name.c"
    echo "int $name(void);" > "toolchain/$stage/$name.h"
done
echo '#include "first/first.h"' >> toolchain/front/second/second.h
quietly cmake -B build -G Ninja
quietly cmake --build build

for path in '"front/third/third.h"' '<front/third/third.h>' '"../third/third.h"' \
    '"toolchain/front/third/third.h"'; do
    echo "#include $path" > toolchain/front/second/second.h
    ends 1 "" cmake --build build
    said "front/second/second.h includes front/third/third.h, which is of a later stage"
done
