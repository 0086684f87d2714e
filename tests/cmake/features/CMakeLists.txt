# Old policies, and no C: the package must not depend on its user's choices.
cmake_minimum_required(VERSION 3.16)
project(features LANGUAGES NONE)

find_package(Mir14 REQUIRED)
find_package(Mir14 REQUIRED)
add_subdirectory(parts)

add_custom_command(OUTPUT made.mir
  COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/made.mir.in" made.mir
  VERBATIM)

# Two sources share a name, one is generated, one is added later, and one is C.
add_mir_executable(app main.mir made.mir scale.c OPTIONS $<$<CONFIG:Debug>:--explain>)
target_sources(app PRIVATE store.mir)
target_compile_definitions(app PRIVATE FACTOR=2)
target_link_libraries(app store offset)
set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/out put>")

add_mir_executable(echo echo.hako)
add_mir_executable(linked linked.mir PLUGINS seven_static BACKEND $<1:tmd>)
install(TARGETS app)

if(NOT SANITIZED)
  add_mir_executable(one_file STATIC linked.mir PLUGINS seven_static)
  install(TARGETS one_file)
endif()

enable_testing()
add_subdirectory(checks)
