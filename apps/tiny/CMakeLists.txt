# Tiny, a language of integers and functions, whose compiler writes .mir during the build.
cmake_minimum_required(VERSION 3.22)
project(tiny LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_executable(tinyc main.hako)
install(TARGETS tinyc)

function(add_tiny_executable name source)
  cmake_path(ABSOLUTE_PATH source)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.mir")
  add_custom_command(OUTPUT "${generated}"
    COMMAND tinyc "${source}" "${generated}"
    DEPENDS tinyc "${source}"
    VERBATIM)
  add_mir_executable(${name} "${generated}")
endfunction()

add_tiny_executable(tiny_numbers numbers.tiny)
add_tiny_executable(tiny_average average.tiny)

enable_testing()
add_mir_test(NAME tiny_numbers TARGET tiny_numbers EXPECTED numbers.txt)
add_mir_test(NAME tiny_average TARGET tiny_average EXIT 1)

add_test(NAME tiny_error_line COMMAND tiny_average)
set_tests_properties(tiny_error_line PROPERTIES
  PASS_REGULAR_EXPRESSION "^20\n[^\n]*average\\.tiny:3: DivisionByZero")

add_mir_executable(tiny_compiler EXCLUDE_FROM_ALL compiler_test.hako)
mir_discover_tests(tiny_compiler)
