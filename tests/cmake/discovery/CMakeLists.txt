cmake_minimum_required(VERSION 3.22)
project(discovery LANGUAGES C)
find_package(Mir14 REQUIRED)
enable_testing()

add_mir_executable(shop shop.hako OPTIONS -O0)
mir_discover_tests(shop PROPERTIES ENVIRONMENT "COLOUR=red;SIZE=large")
# These reach the tests too, though they come later.
target_sources(shop PRIVATE tax.c)
target_compile_definitions(shop PRIVATE RATE=20)

add_mir_library(rules INTERFACE rules.mir)
add_subdirectory(checks)
