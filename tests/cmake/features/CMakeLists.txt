# Old policies, and no C: the package must not depend on its user's choices.
cmake_minimum_required(VERSION 3.16)
project(features LANGUAGES NONE)

find_package(Mir14 REQUIRED)
find_package(Mir14 REQUIRED)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_subdirectory(parts)

add_custom_command(OUTPUT made.mir
  COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/made.mir.in" made.mir
  VERBATIM)

# Two sources share a name, one is generated, one is added later, and one is C.
add_mir_executable(app main.mir made.mir scale.c OPTIONS $<$<CONFIG:Debug>:--explain>)
target_sources(app PRIVATE store.mir)
set_source_files_properties(scale.c PROPERTIES COMPILE_DEFINITIONS FACTOR=TWO)
add_compile_definitions(TWO=2)
target_link_libraries(app store offset)
set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/out put>")

add_mir_executable(echo $<IF:$<BOOL:1>,echo.hako,absent.hako>)
add_mir_executable(linked linked.mir PLUGINS seven_static BACKEND $<1:tmd>)

# The system's loader needs this one's module.
add_mir_executable(needy linked.mir)
target_link_options(needy PRIVATE LINKER:--no-as-needed)
target_link_libraries(needy PRIVATE seven)
add_mir_executable(forgetful linked.mir)
target_include_directories(forgetful PRIVATE parts)
install(TARGETS app needy)

# Names that if() takes for false.
add_mir_plugin(ignore INTERFACE parts/ignore.mir SOURCES parts/ignore.c)
add_mir_executable(off off.hako PLUGINS ignore)
install(TARGETS off ignore)
install_mir_sources(ignore DESTINATION share/ignore)

if(NOT SANITIZED)
  add_mir_executable(one_file STATIC linked.mir PLUGINS seven_static)
  set_target_properties(one_file PROPERTIES LINK_OPTIONS -s)
  install(TARGETS one_file)
endif()

enable_testing()
add_subdirectory(checks)
