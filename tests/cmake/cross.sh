#!/bin/bash
# The starter for another machine: TRIPLE package|subdirectory.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_PREFIX/share/mir14/starter" project
printf 'using "plugins/files.mir"\nfiles.write("a", "hello")\nreturn files.read("a").length()\n' \
    >project/shipped.hako
printf 'function testHalf() { half(0) }\nfunction half(n) { return 1 / n }\n' >project/failing.hako
printf 12345 >project/five
cat >project/file_size.hako <<'END'
using std.c
function main(arguments) {
  local status = new Struct(struct_stat)
  stat(arguments[0], status)
  return status["st_size"]
}
END
cat >>project/CMakeLists.txt <<'END'
add_mir_plugin(counter_static STATIC INTERFACE counter.mir SOURCES counter.c)
add_mir_executable(one_file STATIC main.mir PLUGINS counter_static)
add_mir_test(NAME one_file TARGET one_file EXPECTED expected.txt)

add_mir_executable(failing STATIC failing.hako)

if(TARGET Mir14::files)
  add_mir_executable(shipped shipped.hako PLUGINS Mir14::files)
  add_mir_test(NAME shipped TARGET shipped EXIT 5)
endif()

if(TARGET Mir14::mirbind)
  add_mir_bindings(stat_api HEADER sys/stat.h)
  add_mir_executable(file_size file_size.hako)
  target_link_libraries(file_size PRIVATE stat_api)
  add_mir_test(NAME file_size TARGET file_size ARGS "${CMAKE_SOURCE_DIR}/five" EXIT 5)
endif()

set(probe "$ENV{MIR14_SOURCE}/tests/plugins")
add_mir_plugin(probe INTERFACE "${probe}/programs/lib/probe.mir"
  SOURCES "${probe}/probe_boxes.c" "${probe}/probe_values.c")
foreach(name by_name direct_calls routes)
  add_mir_executable(${name} "${probe}/programs/${name}.hako" PLUGINS probe)
  file(STRINGS "${probe}/programs/${name}.hako" lines REGEX "// expect: ")
  list(TRANSFORM lines REPLACE ".*// expect: (.*)" "\\1\n")
  file(WRITE "${CMAKE_BINARY_DIR}/${name}.txt" ${lines})
  add_mir_test(NAME ${name} TARGET ${name} EXPECTED ${name}.txt)
endforeach()
END
# The runtime and the shipped plugins are compiled within the project, but not as its settings say.
sed -i 's/^project.*/&\nset(CMAKE_UNITY_BUILD ON)\nset(CMAKE_LINK_LIBRARIES_ONLY_TARGETS ON)/' \
    project/CMakeLists.txt
if [ "$2" = package ]; then
    quietly cmake -S project -B build -G Ninja \
        --toolchain "$MIR14_PREFIX/share/mir14/cmake/toolchains/$1.cmake"
else
    ln -s "$MIR14_SOURCE" project/mir14
    sed -i 's/^find_package.*/add_subdirectory(mir14)/' project/CMakeLists.txt
    quietly cmake -S project -B build -G Ninja -DMIR14_HOST_PATH="$MIR14_PREFIX" \
        --toolchain "$MIR14_SOURCE/cmake/package/toolchains/$1.cmake"
fi
quietly cmake --build build
quietly ctest --test-dir build --no-tests=error --output-on-failure
prints "$(cat project/expected.txt)" "qemu-${1%%-*}" build/one_file
ends 1 "in testHalf at" "qemu-${1%%-*}" build/failing
