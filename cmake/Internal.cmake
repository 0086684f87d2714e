# Helpers for building Mir14 itself. Not installed.

# The language level and warnings of all of Mir14's own C.
function(mir14_own_code target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${MIR14_WERROR}>:-Werror>)
endfunction()

# mir14_add_stage(NAME SOURCES file... [USES library...]) makes the static library mir14_NAME.
function(mir14_add_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 stage "" "" "SOURCES;USES")
  add_library(mir14_${name} STATIC ${stage_SOURCES})
  mir14_own_code(mir14_${name})
  target_include_directories(mir14_${name}
    PUBLIC "${Mir14_SOURCE_DIR}/toolchain" "${Mir14_SOURCE_DIR}")
  target_link_libraries(mir14_${name} PUBLIC ${stage_USES})
endfunction()

# mir14_add_tool(NAME SOURCES file... USES library...) makes the command bin/NAME.
function(mir14_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 tool "" "" "SOURCES;USES")
  add_executable(${name} ${tool_SOURCES})
  add_executable(Mir14::${name} ALIAS ${name})
  mir14_own_code(${name})
  target_link_libraries(${name} PRIVATE ${tool_USES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${Mir14_BINARY_DIR}/bin")
endfunction()
