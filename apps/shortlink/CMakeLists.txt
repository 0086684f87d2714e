# A link shortener: an HTTP server with a JSON API, on SQLite.
cmake_minimum_required(VERSION 3.22)
project(shortlink LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_executable(shortlink main.hako
  PLUGINS Mir14::json Mir14::server Mir14::sqlite Mir14::task)
install(TARGETS shortlink)

enable_testing()
add_mir_test(NAME shortlink_usage TARGET shortlink ARGS --port=eighty EXIT 2)

add_mir_executable(shortlink_store EXCLUDE_FROM_ALL tests/store_test.hako
  PLUGINS Mir14::sqlite Mir14::task)
mir_discover_tests(shortlink_store)

# These start the program on a free port of this machine, and talk to it with curl.
foreach(script IN ITEMS api killed)
  add_test(NAME shortlink_${script}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tests/${script}.sh" $<TARGET_FILE:shortlink>)
  set_tests_properties(shortlink_${script} PROPERTIES TIMEOUT 120)
endforeach()
