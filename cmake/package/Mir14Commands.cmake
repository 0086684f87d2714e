# Writes mir_commands.json in the top build folder, from which mirls learns how each target is
# compiled. docs/editors.md has the format.

# An expression for a JSON array of the strings in `list`, which may itself be an expression.
function(_mir14_json_strings list result)
  set(${result} "[$<$<NOT:$<STREQUAL:${list},>>:\"$<JOIN:${list},\"$<COMMA> \">\">]" PARENT_SCOPE)
endfunction()

function(_mir14_export_command target options)
  _mir14_sources_of(${target} sources)
  _mir14_json_strings("${sources}" sources)
  _mir14_json_strings("$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>" folders)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" options "${options}")
  set_property(TARGET ${target} PROPERTY MIR14_OPTIONS "${options}")
  _mir14_json_strings("$<GENEX_EVAL:$<TARGET_PROPERTY:${target},MIR14_OPTIONS>>" options)
  string(CONCAT entry "  {\n"
    "    \"target\": \"${target}\",\n"
    "    \"directory\": \"${CMAKE_CURRENT_SOURCE_DIR}\",\n"
    "    \"sources\": ${sources},\n"
    "    \"includes\": ${folders},\n"
    "    \"options\": ${options}\n"
    "  }")
  get_property(has_others GLOBAL PROPERTY MIR14_COMMANDS SET)
  if(has_others)
    string(PREPEND entry ",\n")
  else()
    cmake_language(DEFER DIRECTORY "${CMAKE_BINARY_DIR}" CALL _mir14_write_commands)
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY MIR14_COMMANDS "${entry}")
endfunction()

# The content may differ by language and by configuration, and one file can hold only one of each.
function(_mir14_write_commands)
  get_property(entries GLOBAL PROPERTY MIR14_COMMANDS)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(condition "$<COMPILE_LANGUAGE:C>")
  if(is_multi_config)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(condition "$<AND:${condition},$<CONFIG:${first}>>")
  endif()
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/mir_commands.json" CONTENT "[\n${entries}\n]\n"
    CONDITION "${condition}")
endfunction()
