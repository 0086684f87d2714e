# Helpers for building Mir14 itself. Not installed.

# With clang, the vptr check needs a library that C programs lack, and they load plugins with C++.
set(MIR14_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)

# The language level and warnings of all of Mir14's own C.
function(mir14_own_code target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${MIR14_WERROR}>:-Werror>)
  if(MIR14_SANITIZE)
    target_compile_options(${target} PRIVATE ${MIR14_SANITIZER_FLAGS} -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${MIR14_SANITIZER_FLAGS})
  endif()
endfunction()

# The current folder is a stage. Building `target` fails if a file in it includes one from a stage
# that has not been added yet.
function(mir14_check_includes target)
  set(root "${Mir14_SOURCE_DIR}/toolchain")
  file(RELATIVE_PATH stage "${root}" "${CMAKE_CURRENT_SOURCE_DIR}")
  get_property(earlier GLOBAL PROPERTY MIR14_STAGES)
  list(JOIN earlier "," earlier)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DSTAGE=${stage}" "-DEARLIER=${earlier}"
      -P "${Mir14_SOURCE_DIR}/cmake/CheckIncludes.cmake")
  set_property(GLOBAL APPEND PROPERTY MIR14_STAGES "${stage}")
endfunction()

# mir14_add_stage(NAME SOURCES file... [USES library...]) makes the static library mir14_NAME.
function(mir14_add_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 stage "" "" "SOURCES;USES")
  add_library(mir14_${name} STATIC ${stage_SOURCES})
  mir14_own_code(mir14_${name})
  target_include_directories(mir14_${name}
    PUBLIC "${Mir14_SOURCE_DIR}/toolchain" "${Mir14_SOURCE_DIR}")
  target_link_libraries(mir14_${name} PUBLIC ${stage_USES})
  mir14_check_includes(mir14_${name})
endfunction()

# mir14_add_tool(NAME SOURCES file... USES library...) makes the command bin/NAME.
function(mir14_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 tool "" "" "SOURCES;USES")
  add_executable(${name} ${tool_SOURCES})
  add_executable(Mir14::${name} ALIAS ${name})
  set_property(GLOBAL APPEND PROPERTY MIR14_TOOLS ${name})
  mir14_own_code(${name})
  target_link_libraries(${name} PRIVATE ${tool_USES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/bin")
endfunction()
