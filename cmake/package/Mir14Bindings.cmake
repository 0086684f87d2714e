# add_mir_bindings(<target> HEADER <header> [LIBRARIES ...] [ALSO <pattern>...] [OPTIONS ...])

# The flags for C that change what a header declares. Clang may not know the others.
function(_mir14_header_flags layout_flags result)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  separate_arguments(all UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${configuration}}")
  set(with_value "-[DUI]|-isystem|-idirafter|-iquote|-include|--sysroot")
  string(REGEX REPLACE "(^|;)(${with_value});" "\\1\\2 " all "${all}")
  list(FILTER all INCLUDE REGEX "^(${with_value}|${layout_flags})")
  list(TRANSFORM all REPLACE "^(${with_value}) " "\\1;")
  if(CMAKE_SYSROOT)
    list(APPEND all "--sysroot=${CMAKE_SYSROOT}")
  endif()
  if(CMAKE_C_STANDARD)
    string(REPLACE 23 2x standard "-std=gnu${CMAKE_C_STANDARD}")
    list(PREPEND all "${standard}")
  endif()
  # Where the project's compiler finds headers that clang would not.
  list(TRANSFORM CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES PREPEND -idirafter OUTPUT_VARIABLE implicit)
  _mir14_target_flag(target_flag)
  set(${result} ${target_flag} ${all} ${implicit} PARENT_SCOPE)
endfunction()

function(add_mir_bindings target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "LIBRARIES;ALSO;OPTIONS")
  _mir14_check_arguments(add_mir_bindings "${ARGV}")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR "${arg_HEADER}" STREQUAL "")
    message(FATAL_ERROR "usage: add_mir_bindings(<target> HEADER <header> [LIBRARIES <library>...] "
                        "[ALSO <pattern>...] [OPTIONS <flag>...])")
  endif()
  if(NOT TARGET Mir14::mirbind)
    message(FATAL_ERROR "add_mir_bindings: this Mir14 was built without libclang, and has no mirbind")
  endif()

  # Nothing builds this target. It gathers the include directories and definitions that C code
  # would get from this directory and from the libraries.
  set(settings ${target}_mir14_settings)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.mir14")
  file(CONFIGURE OUTPUT "${folder}/settings.c" CONTENT "")
  add_library(${settings} OBJECT EXCLUDE_FROM_ALL "${folder}/settings.c")
  set_target_properties(${settings} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${settings} PRIVATE ${arg_LIBRARIES})
  _mir14_folder_flags(${settings} INCLUDE_DIRECTORIES -I include_flags)
  _mir14_folder_flags(${settings} COMPILE_DEFINITIONS -D definitions)
  set(layout_flags "-std=|-pthread$|-f(no-)?(short-enums|short-wchar|pack-struct|(un)?signed-char)")
  set_property(TARGET ${settings} PROPERTY MIR14_PATTERN "^(-[DUI].|${layout_flags})")
  set(options "$<FILTER:$<TARGET_PROPERTY:${settings},COMPILE_OPTIONS>,INCLUDE,\
$<TARGET_PROPERTY:${settings},MIR14_PATTERN>>")
  _mir14_header_flags("${layout_flags}" flags)

  # A header that is neither here nor generated here is left for the include path.
  _mir14_absolute("${arg_HEADER}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}" file)
  if(file MATCHES "^\\$<" OR EXISTS "${file}" OR NOT file STREQUAL
     "${CMAKE_CURRENT_SOURCE_DIR}/${arg_HEADER}")
    set(arg_HEADER "${file}")
  else()
    set(file "")
  endif()

  set(output "${folder}/${target}.mir")
  # Under the old policy CMP0118, other directories do not know that the file is generated, and need
  # it to exist. This one is too old for any build tool to use.
  if(NOT EXISTS "${output}")
    execute_process(COMMAND touch -t 197001020000 "${output}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
  list(TRANSFORM arg_ALSO PREPEND --also=)
  add_custom_command(OUTPUT "${output}"
    COMMAND Mir14::mirbind "${arg_HEADER}" ${arg_ALSO} -o "${output}" -MF "${output}.d"
            -- "${include_flags}" "${definitions}" ${flags} "${options}" ${arg_OPTIONS}
    DEPENDS Mir14::mirbind ${file}
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating ${target}.mir"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target}_mir14_generate DEPENDS "${output}")

  add_mir_library(${target} INTERFACE "${output}")
  add_dependencies(${target} ${target}_mir14_generate)
  target_link_libraries(${target} INTERFACE ${arg_LIBRARIES})
endfunction()
