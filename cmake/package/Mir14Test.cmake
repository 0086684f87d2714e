# add_mir_test(NAME <name> TARGET <executable> [ARGS ...] [INPUT ...] [EXPECTED ...] [EXIT ...])

# The VM cannot use what is linked into the executable, so it gets the same C as a module. That is
# made beside the executable, to share its directory's flags, source properties, generated files and
# imported targets, but is completed and built only if a test asks for it.
function(_mir14_add_vm_module target)
  set(module ${target}_mir14_vm)
  _mir14_work_folder(${module} folder)
  get_target_property(object ${target} MIR14_OBJECT)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Mir14ListExterns.cmake")
  add_custom_command(OUTPUT "${folder}/externs.c"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECT=${object}"
            "-DOUTPUT=${folder}/externs.c" -P "${script}"
    DEPENDS ${target} "${script}"
    COMMENT "Listing the C functions of ${target}"
    VERBATIM)
  add_library(${module} MODULE EXCLUDE_FROM_ALL "${folder}/externs.c")
  set_target_properties(${module} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${folder}" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(_mir14_finish_vm_module target)
  set(module ${target}_mir14_vm)
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_FLAGS COMPILE_OPTIONS
                   INCLUDE_DIRECTORIES LINK_DIRECTORIES LINK_LIBRARIES
                   C_EXTENSIONS C_STANDARD CXX_EXTENSIONS CXX_STANDARD)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${module} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  list(FILTER options EXCLUDE REGEX "-static|--gc-sections")
  set_property(TARGET ${module} PROPERTY LINK_OPTIONS ${options} LINKER:-Bsymbolic)
  # externs.c declares no true types, which link-time optimisation would warn of.
  target_compile_options(${module} PRIVATE -fno-lto)
  add_dependencies(${module} Mir14::mirvm)

  # The module compiles no MIR, so those sources are idle in it.
  get_target_property(sources ${target} SOURCES)
  get_target_property(object ${target} MIR14_OBJECT)
  list(REMOVE_ITEM sources "${object}")
  set_property(TARGET ${module} APPEND PROPERTY SOURCES "${sources}")

  _mir14_linked_targets(${target} linked)
  foreach(library IN LISTS linked)
    get_target_property(type ${library} TYPE)
    get_property(is_imported TARGET ${library} PROPERTY IMPORTED)
    get_property(real TARGET ${library} PROPERTY ALIASED_TARGET)
    if(TARGET "${real}")
      set(library ${real})
    endif()
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$" AND NOT is_imported)
      set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endforeach()
endfunction()

function(_mir14_vm_command target result)
  set(module ${target}_mir14_vm)
  get_target_property(is_unused ${module} EXCLUDE_FROM_ALL)
  if(is_unused)
    set_target_properties(${module} PROPERTIES EXCLUDE_FROM_ALL OFF)
    _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_finish_vm_module ${target})
  endif()
  _mir14_sources_of(${target} sources)
  _mir14_folder_flags(${target} INCLUDE_DIRECTORIES -I include_flags)
  _mir14_folder_flags(${target} LINK_DIRECTORIES -L library_flags)
  set(${result} "$<TARGET_FILE:Mir14::mirvm>" "${include_flags}" "${library_flags}"
    "-L$<TARGET_FILE_DIR:${module}>" "-l:$<TARGET_FILE_NAME:${module}>" "${sources}" --
    PARENT_SCOPE)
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
  set(is_program FALSE)
  if(TARGET ${arg_TARGET})
    get_property(is_program TARGET ${arg_TARGET} PROPERTY MIR14_STATIC SET)
  endif()
  if(NOT is_program)
    message(FATAL_ERROR
      "add_mir_test: '${arg_TARGET}' is not a target that add_mir_executable() has made")
  endif()
  get_property(real TARGET ${arg_TARGET} PROPERTY ALIASED_TARGET)
  if(TARGET "${real}")
    set(arg_TARGET ${real})
  endif()
  if(NOT DEFINED arg_EXIT)
    set(arg_EXIT 0)
  elseif(NOT arg_EXIT MATCHES "^([0-9]+|\\$<.*)$")
    message(FATAL_ERROR "add_mir_test: EXIT is a number, not '${arg_EXIT}'")
  endif()

  foreach(file INPUT EXPECTED)
    _mir14_absolute("${arg_${file}}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}"
      ${file})
  endforeach()
  set(vm "")
  if(NOT CMAKE_CROSSCOMPILING)
    _mir14_vm_command(${arg_TARGET} vm)
  endif()
  set(binary "$<TARGET_PROPERTY:${arg_TARGET},CROSSCOMPILING_EMULATOR>"
    "$<TARGET_FILE:${arg_TARGET}>")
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
set(vm_command [==[${vm}]==])
set(binary_command [==[${binary}]==])
set(arguments ${arguments})
set(input [==[${INPUT}]==])
set(expected [==[${EXPECTED}]==])
set(expected_status [==[${arg_EXIT}]==])
set(folder [==[${folder}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Mir14RunTest.cmake]==])
")
  add_test(NAME "${arg_NAME}" COMMAND "${CMAKE_COMMAND}" -P "${folder}/test.cmake")
endfunction()
