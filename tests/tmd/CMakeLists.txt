add_executable(tmd_covers covers.c)
add_executable(tmd_random_lir random_lir.c)
foreach(program IN ITEMS tmd_covers tmd_random_lir)
  mir14_own_code(${program})
  target_include_directories(${program} PRIVATE "${Mir14_SOURCE_DIR}/tests")
  target_link_libraries(${program} PRIVATE mir14_tmd)
endforeach()

function(add_tmd_script name script)
  add_test(NAME tmd/${name}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${MIR14_BUILD_PREFIX}/bin" ${ARGN})
  set_tests_properties(tmd/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS tmd)
endfunction()

foreach(script IN ITEMS assembler descriptions quality)
  add_tmd_script(${script} ${script})
endforeach()
add_tmd_script(debugger ../commands/debugger tmd)

set(seed 1)
foreach(machine IN ITEMS x86_64 riscv64 sparc64)
  add_test(NAME tmd/covers:${machine}
    COMMAND tmd_covers "${Mir14_SOURCE_DIR}/toolchain/tmd/machines/${machine}.tmd")
  add_tmd_script(convention:${machine} convention ${machine})
  add_tmd_script(extremes:${machine} extremes ${machine})
  if(NOT machine STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    add_tmd_script(plugins:${machine} plugins ${machine} $<TARGET_FILE:run_program>
      callbacks direct_calls errors routes scalars)
  endif()
  math(EXPR last "${seed} + 5")
  add_tmd_script(random:${machine} random ${machine} $<TARGET_FILE:tmd_random_lir> ${seed} ${last})
  math(EXPR seed "${last} + 1")
endforeach()
