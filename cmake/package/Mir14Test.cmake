# add_mir_test(NAME <name> TARGET <executable> [ARGS ...] [INPUT ...] [EXPECTED ...] [EXIT ...])

function(_mir14_vm_command target module flags result)
  _mir14_sources_of(${target} sources)
  _mir14_folder_flags(${target} INCLUDE_DIRECTORIES -I include_flags)
  _mir14_folder_flags(${target} LINK_DIRECTORIES -L library_flags)
  set(${result} "$<TARGET_FILE:Mir14::mirvm>" ${flags} "${include_flags}" "${library_flags}"
    "-L$<TARGET_FILE_DIR:${module}>" "-l:$<TARGET_FILE_NAME:${module}>" "${sources}" --
    PARENT_SCOPE)
endfunction()

# Code that sets the variables which Mir14Engines.cmake needs to run the target.
function(_mir14_engine_settings target vm_flags result)
  set(vm "")
  set(vm_files "")
  if(NOT CMAKE_CROSSCOMPILING)
    _mir14_require_vm_module(${target} module)
    _mir14_vm_command(${target} ${module} "${vm_flags}" vm)
    set(vm_files "$<TARGET_FILE:${target}>" "$<TARGET_FILE:${module}>")
  endif()
  set(binary "$<TARGET_PROPERTY:${target},TEST_LAUNCHER>"
    "$<TARGET_PROPERTY:${target},CROSSCOMPILING_EMULATOR>" "$<TARGET_FILE:${target}>")
  set(${result} "\
set(vm_command [==[${vm}]==])
set(binary_command [==[${binary}]==])
set(linked_files [==[${vm_files}]==])
set(compiler [==[${CMAKE_C_COMPILER}]==])
set(compiler_id [==[${CMAKE_C_COMPILER_ID}]==])
set(processor [==[${CMAKE_SYSTEM_PROCESSOR}]==])
set(readelf [==[${CMAKE_READELF}]==])" PARENT_SCOPE)
endfunction()

function(_mir14_is_executable name result)
  set(is_executable FALSE)
  if(TARGET "${name}")
    get_property(is_executable TARGET ${name} PROPERTY MIR14_STATIC SET)
  endif()
  set(${result} ${is_executable} PARENT_SCOPE)
endfunction()

# A bracket argument that holds exactly `text`. CMake drops the first line break in one.
function(_mir14_bracket text result)
  set(fence "=")
  while(text MATCHES "]${fence}")
    string(APPEND fence "=")
  endwhile()
  set(${result} "[${fence}[\n${text}]${fence}]" PARENT_SCOPE)
endfunction()

function(_mir14_check_test_argument argument)
  set(keywords COMMAND "COMMAND_(ECHO|ERROR_IS_FATAL)" ENCODING TIMEOUT WORKING_DIRECTORY
    "(RESULTS?|(ECHO_)?(OUTPUT|ERROR))_VARIABLE" "(INPUT|OUTPUT|ERROR)_FILE"
    "(OUTPUT|ERROR)_(QUIET|STRIP_TRAILING_WHITESPACE)")
  list(JOIN keywords "|" keywords)
  if(argument MATCHES "^(${keywords})$")
    message(FATAL_ERROR "add_mir_test: cannot pass the argument ${argument}, which is a keyword "
                        "of execute_process()")
  endif()
endfunction()

function(add_mir_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TARGET;INPUT;EXPECTED;EXIT" "ARGS")
  _mir14_check_arguments(add_mir_test "${ARGV}")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_NAME OR NOT DEFINED arg_TARGET)
    message(FATAL_ERROR "usage: add_mir_test(NAME <name> TARGET <executable> [ARGS <argument>...] "
                        "[INPUT <file>] [EXPECTED <file>] [EXIT <status>])")
  endif()
  _mir14_is_executable("${arg_TARGET}" is_executable)
  if(NOT is_executable)
    message(FATAL_ERROR
      "add_mir_test: '${arg_TARGET}' is not a target that add_mir_executable() has made")
  endif()
  _mir14_real_target(${arg_TARGET} arg_TARGET)
  if(NOT DEFINED arg_EXIT)
    set(arg_EXIT 0)
  elseif(NOT arg_EXIT MATCHES "^([0-9]+|\\$<.*)$")
    message(FATAL_ERROR "add_mir_test: EXIT is a number, not '${arg_EXIT}'")
  endif()

  foreach(file INPUT EXPECTED)
    _mir14_absolute("${arg_${file}}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}"
      ${file})
  endforeach()
  _mir14_engine_settings(${arg_TARGET} "" engines)
  # From ARGV<n> and as code, since no list can hold every argument.
  set(arguments "")
  set(keyword "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    if(ARGV${index} MATCHES "^(NAME|TARGET|INPUT|EXPECTED|EXIT|ARGS)$")
      set(keyword ${CMAKE_MATCH_1})
    elseif(keyword STREQUAL "ARGS")
      _mir14_check_test_argument("${ARGV${index}}")
      _mir14_bracket("${ARGV${index}}" argument)
      string(APPEND arguments " ${argument}")
    endif()
  endforeach()
  _mir14_bracket("${arguments}" arguments)

  string(MAKE_C_IDENTIFIER "${arg_NAME}" readable)
  string(MD5 hash "${arg_NAME}")
  string(SUBSTRING ${hash} 0 6 hash)
  _mir14_work_folder(${readable}-${hash} folder)
  file(GENERATE OUTPUT "${folder}/test.cmake" CONTENT "\
${engines}
set(arguments ${arguments})
set(input [==[${INPUT}]==])
set(expected [==[${EXPECTED}]==])
set(expected_status [==[${arg_EXIT}]==])
set(folder [==[${folder}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Mir14RunTest.cmake]==])
" CONDITION "$<COMPILE_LANGUAGE:C>") # Include directories may differ by language.
  add_test(NAME "${arg_NAME}" COMMAND "${CMAKE_COMMAND}" -P "${folder}/test.cmake")
endfunction()
