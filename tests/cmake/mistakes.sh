#!/bin/bash
# Mistakes in a project are reported while configuring.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_PREFIX/share/mir14/starter" project

# rejects MESSAGE CODE: the first error has the message.
rejects() {
    cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(mistakes LANGUAGES C)
find_package(Mir14 0.1 REQUIRED)
add_mir_plugin(counter INTERFACE counter.mir SOURCES counter.c)
$2
END
    ends 1 "CMake Error" cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$MIR14_PREFIX"
    printed=${printed#*CMake Error}
    printed=${printed%%CMake @(Error|Warning)*}
    said "$1"
}

rejects "unknown keyword PLUGIN" 'add_mir_executable(app main.mir PLUGIN counter)'
rejects "PLUGINS needs a value" 'add_mir_executable(app main.mir PLUGINS)'
rejects "BACKEND needs a value" 'add_mir_executable(app main.mir BACKEND "")'
rejects "BACKEND is llvm or tmd" 'add_mir_executable(app main.mir BACKEND gcc)'
rejects "'count' is not a target that add_mir_plugin" \
    'add_mir_executable(app main.mir PLUGINS count)'
rejects "cannot load the MODULE plugin counter" 'add_mir_library(part INTERFACE PLUGINS counter)
add_mir_executable(app STATIC main.mir)
target_link_libraries(app part)'
rejects "usage: add_mir_plugin" 'add_mir_plugin(other SOURCES counter.c)'
rejects "has no line" 'add_mir_plugin(other INTERFACE main.mir SOURCES counter.c)'
rejects "both STATIC and SHARED" 'add_mir_library(part STATIC SHARED main.mir)'
rejects "is not a target that add_mir_executable" 'add_mir_test(NAME check TARGET counter)'
rejects "mir_discover_tests: 'counter' is not a target that" 'mir_discover_tests(counter)'
rejects "usage: mir_discover_tests" 'mir_discover_tests(counter PROPERTIES TIMEOUT)'
rejects "cannot pass the argument TIMEOUT" 'add_mir_executable(app main.mir PLUGINS counter)
add_mir_test(NAME check TARGET app ARGS first TIMEOUT 5)'
rejects "usage: add_mir_plugin" 'add_mir_plugin(other no INTERFACE counter.mir SOURCES counter.c)'
rejects "has no plugin 'teapot'" 'find_package(Mir14 REQUIRED COMPONENTS teapot)'
rejects "cannot load the MODULE plugin counter" 'add_mir_executable(app STATIC main.mir)
target_link_libraries(app counter)'
rejects "cannot load the MODULE plugin counter" 'add_mir_executable(app main.mir PLUGINS counter)
set(CMAKE_EXE_LINKER_FLAGS "-s -static")'
if [[ $(cmake --version) == "cmake version 3.2"[2-5].* ]]; then
    rejects "With CMAKE_CROSS_CONFIGS" 'set(CMAKE_CROSS_CONFIGS all)
add_mir_executable(app main.mir)'
fi
rejects "only for 64-bit Linux" 'set(CMAKE_SIZEOF_VOID_P 4)
find_package(Mir14 REQUIRED)'
rejects "usage: install_mir_sources" 'install_mir_sources(counter)'
rejects "is neither a plugin nor" 'install_mir_sources(Mir14::runtime DESTINATION share)'
