# A project to copy: one program, one plugin in C, and a test that the VM and the binary agree.
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Mir14 is installed or built>
#   cmake --build build
#   build/starter
#   ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(starter LANGUAGES C)

find_package(Mir14 REQUIRED)

add_mir_plugin(counter INTERFACE counter.mir SOURCES counter.c)
add_mir_executable(starter main.mir PLUGINS counter)
install(TARGETS starter counter)

enable_testing()
add_mir_test(NAME starter_parity TARGET starter EXPECTED expected.txt)
