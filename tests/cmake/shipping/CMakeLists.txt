cmake_minimum_required(VERSION 3.22)
project(shipping LANGUAGES C)
find_package(Mir14 REQUIRED COMPONENTS sqlite)

add_mir_executable(query query.hako PLUGINS Mir14::sqlite)
install(TARGETS query)
if(NOT SANITIZED)
  add_mir_executable(one_file STATIC query.hako PLUGINS Mir14::sqlite)
  install(TARGETS one_file)
endif()

# A plugin of the project's own, with the name of a shipped one.
add_mir_plugin(own INTERFACE own/sqlite.mir SOURCES own/sqlite.c)
add_mir_executable(namesake namesake.hako PLUGINS own)
add_mir_library(answer SHARED answer.hako PLUGINS own)
install(TARGETS own namesake answer)
install(DIRECTORY "${Mir14_INCLUDE_DIR}/mir14/" DESTINATION include/mir14)

enable_testing()
add_mir_test(NAME query TARGET query)
add_mir_test(NAME namesake TARGET namesake)
