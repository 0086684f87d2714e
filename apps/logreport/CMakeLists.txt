# Summarises a web server's access log as JSON, in constant memory.
cmake_minimum_required(VERSION 3.22)
project(logreport LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_executable(logreport main.hako PLUGINS Mir14::files Mir14::json Mir14::regex Mir14::sqlite)
install(TARGETS logreport)

enable_testing()
add_mir_test(NAME logreport_sample TARGET logreport
  ARGS --top=2 "${CMAKE_CURRENT_SOURCE_DIR}/sample.log" EXPECTED sample.json)
add_mir_test(NAME logreport_not_a_log TARGET logreport
  ARGS "${CMAKE_CURRENT_SOURCE_DIR}/main.hako" EXIT 1)

add_mir_executable(logreport_totals EXCLUDE_FROM_ALL totals_test.hako PLUGINS Mir14::sqlite)
mir_discover_tests(logreport_totals)
