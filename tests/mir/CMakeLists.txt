add_executable(round_trip round_trip.c ../runner/expectations.c)
mir14_own_code(round_trip)
target_link_libraries(round_trip PRIVATE mir14_test_harness mir14_load)
# Beside bin/, where the loader finds the standard library.
set_target_properties(round_trip PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/tests")

set(folder "${Mir14_SOURCE_DIR}/tests/programs")
file(GLOB topics CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*")
foreach(topic IN LISTS topics)
  file(GLOB_RECURSE programs CONFIGURE_DEPENDS "${folder}/${topic}/*")
  list(FILTER programs INCLUDE REGEX "\\.(mir|json|hako|nyash)$")
  list(FILTER programs EXCLUDE REGEX "/tests/programs/.*/lib/")
  if(programs)
    add_test(NAME mir/round_trip/${topic} COMMAND round_trip "${MIR14_BUILD_PREFIX}/bin" ${programs})
    set_tests_properties(mir/round_trip/${topic} PROPERTIES LABELS mir)
  endif()
endforeach()

foreach(name IN ITEMS limits manual mirparity mirvm printing saved_files)
  add_test(NAME mir/${name}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${MIR14_BUILD_PREFIX}/bin"
      $<TARGET_FILE:run_program>)
  set_tests_properties(mir/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS mir)
endforeach()

add_executable(ssa_builder ssa_builder.c)
mir14_own_code(ssa_builder)
target_link_libraries(ssa_builder PRIVATE mir14_support)
add_test(NAME mir/ssa_builder COMMAND ssa_builder)
set_tests_properties(mir/ssa_builder PROPERTIES LABELS mir)
