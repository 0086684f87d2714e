add_library(mir14_test_harness STATIC command.c engine.c scratch.c)
mir14_own_code(mir14_test_harness)
target_include_directories(mir14_test_harness PUBLIC "${Mir14_SOURCE_DIR}/tests")
target_link_libraries(mir14_test_harness PUBLIC mir14_support)

add_executable(run_program expectations.c main.c)
mir14_own_code(run_program)
target_link_libraries(run_program PRIVATE mir14_test_harness)

# add_script_test(AREA/NAME SCRIPT ARGUMENT...) runs a script that sources checks.sh.
function(add_script_test name script)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  string(REGEX REPLACE "/.*" "" area ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${area})
endfunction()

add_script_test(runner/checks checks_test.sh)
add_script_test(runner/programs runner_test.sh "${MIR14_BUILD_PREFIX}/bin" $<TARGET_FILE:run_program>)

set(MIR14_TEST_ENGINES
  json=20 jit=10 tmd=20 tmd-O0=10 debug=3 riscv64-linux-gnu=3 aarch64-linux-gnu=3
  sparc64-linux-gnu=3 tmd-riscv64-linux-gnu=2 tmd-sparc64-linux-gnu=2 CACHE STRING
  "Engines that run test programs beside vm, O0 and O2, each as ENGINE=PERCENT of the programs")

set(MIR14_TEST_SHARE 100 CACHE STRING "The percentage of the programs that run on vm, O0 and O2")

# Sets `result` to whether this build, on this machine, has the engine.
function(mir14_has_engine engine result)
  set(needed mirc)
  if(engine STREQUAL "vm")
    set(needed mirvm)
  elseif(engine MATCHES "^tmd")
    list(APPEND needed mir14_tmd)
  endif()
  set(${result} FALSE PARENT_SCOPE)
  foreach(target IN LISTS needed)
    if(NOT TARGET ${target})
      return()
    endif()
  endforeach()
  if(engine MATCHES "(([a-z0-9_]+)-linux-[a-z]+)$")
    find_program(compiler ${CMAKE_MATCH_1}-gcc NO_CACHE)
    find_program(emulator qemu-${CMAKE_MATCH_2} NO_CACHE)
    if(NOT compiler OR NOT emulator)
      message(STATUS "No tests on ${engine}: they need its gcc and qemu-user")
      return()
    endif()
  endif()
  set(${result} TRUE PARENT_SCOPE)
endfunction()

# Adds the test programs/TOPIC/FILE:ENGINE for a share of the programs. A hash picks them, so that
# a new program does not change which others run.
function(add_program_tests engine percent)
  foreach(program IN LISTS programs)
    set(test "programs/${program}:${engine}")
    string(MD5 hash "${test}")
    string(SUBSTRING ${hash} 0 6 hash)
    math(EXPR rank "0x${hash} % 100")
    if(rank LESS percent)
      add_test(NAME "${test}"
        COMMAND run_program "${MIR14_BUILD_PREFIX}/bin" ${engine} "${folder}/${program}")
      set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77 LABELS "programs;${engine}")
    endif()
  endforeach()
endfunction()

set(folder "${Mir14_SOURCE_DIR}/tests/programs")
file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE "${folder}"
  "${folder}/*.mir" "${folder}/*.json" "${folder}/*.hako" "${folder}/*.nyash")
list(FILTER programs EXCLUDE REGEX "(^|/)lib/")

set(share ${MIR14_TEST_SHARE})
foreach(choice IN ITEMS vm=${share} O0=${share} O2=${share} ${MIR14_TEST_ENGINES})
  if(NOT choice MATCHES "^([^=]+)=([0-9]+)$")
    message(FATAL_ERROR "MIR14_TEST_ENGINES: '${choice}' is not ENGINE=PERCENT")
  endif()
  set(engine ${CMAKE_MATCH_1})
  set(percent ${CMAKE_MATCH_2})
  mir14_has_engine(${engine} available)
  if(available)
    add_program_tests(${engine} ${percent})
  endif()
endforeach()
