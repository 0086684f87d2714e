# add_mir_executable(<target> [STATIC] <source>... [PLUGINS ...] [BACKEND ...] [OPTIONS ...])
# add_mir_library(<target> [STATIC | SHARED | INTERFACE] <source>... [PLUGINS ...] ...)

function(_mir14_target_flag result)
  set(triple "${CMAKE_C_COMPILER_TARGET}")
  if(NOT triple AND CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR)
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}-linux-gnu" triple)
  elseif(NOT triple AND CMAKE_CROSSCOMPILING)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
      OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${result} "$<$<BOOL:${triple}>:--target=${triple}>" PARENT_SCOPE)
endfunction()

# Compiles all of the target's MIR sources as one program. Uses the caller's arg_ variables.
function(_mir14_compile command target)
  set(backend "${MIR14_BACKEND}")
  if(DEFINED arg_BACKEND)
    set(backend "${arg_BACKEND}")
  endif()
  if(NOT backend MATCHES "^(llvm|tmd)?$|\\$<")
    message(FATAL_ERROR "${command}: BACKEND is llvm or tmd, not '${backend}'")
  endif()
  _mir14_work_folder(${target} folder)
  _mir14_sources_of(${target} sources)
  _mir14_target_flag(target_flag)
  _mir14_run_mirc(${target} "${folder}/program.o" "${sources}" "Building MIR object ${target}"
    -c "${target_flag}"
    "$<IF:$<CONFIG:Debug>,-O0,$<IF:$<CONFIG:MinSizeRel>,-O1,-O2>>"
    "$<$<CONFIG:Debug,RelWithDebInfo>:-g>"
    "$<$<BOOL:${backend}>:--backend=${backend}>"
    "$<$<BOOL:$<TARGET_PROPERTY:${target},COMPILE_WARNING_AS_ERROR>>:-Werror>"
    ${ARGN} ${arg_OPTIONS})
  set_property(TARGET ${target} PROPERTY MIR14_OBJECT "${folder}/program.o")
  set_property(TARGET ${target} PROPERTY MIR14_GIVEN_BACKEND "${backend}")
  set_property(TARGET ${target} PROPERTY MIR14_GIVEN_OPTIONS "${arg_OPTIONS}")
  _mir14_export_command(${target} "${arg_OPTIONS}")

  # This makes C the linker language, unless a source or a library needs C++.
  _mir14_set_file_properties("${folder}/program.o" EXTERNAL_OBJECT ON LANGUAGE C)

  _mir14_use_plugins(${command} ${target} PRIVATE ${arg_PLUGINS})
  _mir14_link(${target} PRIVATE Mir14::runtime)
  # Only this directory sees its imported targets, and only the top one sees all that is linked.
  _mir14_defer("${CMAKE_CURRENT_BINARY_DIR}" _mir14_finish_program ${target})
  _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_finish_program ${target})
endfunction()

# An executable is also STATIC if the project's own flags make it so. Our flag comes late, as
# setting LINK_OPTIONS would replace it.
function(_mir14_settle_static target)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  _mir14_link_flags_of(${target} "" common)
  _mir14_link_flags_of(${target} "${configuration}" particular)
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(is_static TARGET ${target} PROPERTY MIR14_STATIC)
  if(" ${common} ${particular} ${options} ${libraries} " MATCHES "[ ;]--?static(-pie)?[ ;]")
    set_target_properties(${target} PROPERTIES MIR14_STATIC ON)
  elseif(is_static)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()

# Running it twice does no harm.
function(_mir14_finish_program target)
  # Neither a depfile nor a test's command may hold paths that are relative to the source folder.
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_folder ${target} SOURCE_DIR)
  get_target_property(binary_folder ${target} BINARY_DIR)
  _mir14_absolute("${sources}" "${source_folder}" "${binary_folder}" sources)
  set_property(TARGET ${target} PROPERTY SOURCES "${sources}")

  get_directory_property(includes_itself DIRECTORY "${binary_folder}"
    DEFINITION CMAKE_INCLUDE_CURRENT_DIR)
  if(includes_itself)
    target_include_directories(${target} PRIVATE "${binary_folder}" "${source_folder}")
  endif()
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    _mir14_settle_static(${target})
  endif()
  _mir14_reach_modules(${target})
endfunction()

function(add_mir_executable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;EXCLUDE_FROM_ALL" "BACKEND" "PLUGINS;OPTIONS")
  _mir14_check_arguments(add_mir_executable "${ARGV}")
  add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${target} PROPERTIES MIR14_STATIC ${arg_STATIC})
  if(arg_EXCLUDE_FROM_ALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_link_options(${target} PRIVATE LINKER:--gc-sections)
  _mir14_compile(add_mir_executable ${target})
  if(NOT CMAKE_CROSSCOMPILING)
    _mir14_add_vm_module(${target})
  endif()
endfunction()

# Its sources are compiled into each target that links it.
function(_mir14_add_interface_library target)
  if(DEFINED arg_BACKEND OR DEFINED arg_OPTIONS OR DEFINED arg_NAME)
    message(FATAL_ERROR "add_mir_library: an INTERFACE library takes only sources and PLUGINS")
  endif()
  _mir14_absolute("${arg_UNPARSED_ARGUMENTS}" "${CMAKE_CURRENT_SOURCE_DIR}"
    "${CMAKE_CURRENT_BINARY_DIR}" sources)
  add_library(${target} INTERFACE ${sources})
  set_property(TARGET ${target} PROPERTY MIR14_SOURCES "${sources}")
  foreach(source IN LISTS sources)
    target_sources(${target} INTERFACE "$<BUILD_INTERFACE:${source}>")
    if(NOT source MATCHES "^\\$<")
      cmake_path(GET source PARENT_PATH folder)
      target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
    endif()
  endforeach()
  _mir14_use_plugins(add_mir_library ${target} INTERFACE ${arg_PLUGINS})
endfunction()

function(_mir14_add_c_library target kind)
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" arg_NAME)
  endif()
  add_library(${target} ${kind} ${arg_UNPARSED_ARGUMENTS})
  _mir14_compile(add_mir_library ${target} --library=${arg_NAME})
  _mir14_work_folder(${target} folder)
  _mir14_sources_of(${target} sources)
  _mir14_run_mirc(${target} "${folder}/${arg_NAME}.h" "${sources}" "Generating ${arg_NAME}.h"
    -w --emit=header --library=${arg_NAME})
  _mir14_run_mirc(${target} "${folder}/${arg_NAME}_glue.c" "${sources}"
    "Generating ${arg_NAME}_glue.c" -w --emit=glue --library=${arg_NAME})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    PUBLIC_HEADER "${folder}/${arg_NAME}.h")
  target_compile_features(${target} PRIVATE c_std_99)
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${folder}>"
    "$<BUILD_INTERFACE:$<TARGET_PROPERTY:Mir14::headers,INTERFACE_INCLUDE_DIRECTORIES>>")
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    _mir14_link(${target} INTERFACE Mir14::headers)
  endif()
endfunction()

function(add_mir_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED;INTERFACE" "BACKEND;NAME" "PLUGINS;OPTIONS")
  _mir14_check_arguments(add_mir_library "${ARGV}")
  set(kind "")
  foreach(each STATIC SHARED INTERFACE)
    if(arg_${each} AND kind)
      message(FATAL_ERROR "add_mir_library: a library cannot be both ${kind} and ${each}")
    elseif(arg_${each})
      set(kind ${each})
    endif()
  endforeach()
  if(kind STREQUAL "INTERFACE")
    _mir14_add_interface_library(${target})
  else()
    _mir14_add_c_library(${target} "${kind}")
  endif()
endfunction()
