# Every kind of target, under the settings that a project may have for all of them. They are made
# in before.cmake by variables, or in after.cmake by properties.
cmake_minimum_required(VERSION 3.22)
project(settings LANGUAGES C CXX)
if(WHEN STREQUAL "before")
  include(before.cmake)
endif()
find_package(Mir14 REQUIRED)
add_subdirectory(parts)

file(CONFIGURE OUTPUT made.mir CONTENT "func made() {\n  ret 3\n}\n")
add_mir_executable(app main.hako third.c $<TARGET_OBJECTS:loose> PLUGINS words twice)
target_link_libraries(app PRIVATE $<$<BOOL:1>:counted>)
target_precompile_headers(app PRIVATE <stdint.h>)
target_include_directories(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/parts>)
add_executable(host host.c)
target_compile_features(host PRIVATE c_std_99)
target_link_libraries(host PRIVATE rules)
install(TARGETS app words rules LIBRARY NAMELINK_SKIP)
export(TARGETS rules FILE rules.cmake)

enable_testing()
add_mir_test(NAME app TARGET app EXPECTED expected.txt EXIT 1)
add_test(NAME host COMMAND host)

if(WHEN STREQUAL "after")
  include(after.cmake)
endif()
