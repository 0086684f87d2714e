# A compiler from a subset of Scheme to MIR, and programs that are built with it.
cmake_minimum_required(VERSION 3.22)
project(scheme LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_executable(schemec main.hako)

function(add_scheme_executable name source)
  cmake_path(ABSOLUTE_PATH source)
  set(library "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.scm")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.mir")
  add_custom_command(OUTPUT "${generated}"
    COMMAND schemec "${library}" "${source}" "${generated}"
    DEPENDS schemec "${library}" "${source}"
    VERBATIM)
  add_mir_executable(${name} "${generated}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runtime.hako")
endfunction()

enable_testing()
add_scheme_executable(scheme_language tests/language.scm)
add_mir_test(NAME scheme_language TARGET scheme_language EXPECTED tests/language.txt)

# These are benchmarks, too long for the VM, so only their binaries are run.
foreach(name cpstak deriv fib queens sieve)
  add_scheme_executable(scheme_${name} examples/${name}.scm)
  file(READ examples/${name}.txt expected)
  string(REGEX REPLACE "[()*+]" "[\\0]" pattern "${expected}")
  add_test(NAME scheme_${name} COMMAND scheme_${name})
  set_tests_properties(scheme_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${pattern}$")
endforeach()

add_scheme_executable(scheme_mistake tests/mistake.scm)
add_test(NAME scheme_error_line COMMAND scheme_mistake)
set_tests_properties(scheme_error_line PROPERTIES
  PASS_REGULAR_EXPRESSION "^2\n[^\n]*mistake\\.scm:3: TypeError: int has no field 'cdr'")

add_mir_executable(scheme_compiler EXCLUDE_FROM_ALL tests/compiler_test.hako)
mir_discover_tests(scheme_compiler)
