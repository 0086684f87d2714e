foreach(name IN ITEMS diagnostics imports limits lowering manual saved_files warnings)
  add_script_test(nyash/${name} ${name}.sh "${MIR14_BUILD_PREFIX}/bin" $<TARGET_FILE:run_program>)
endforeach()

# Every object of the first two stages is linked, so a call from either into lowering fails here.
add_executable(nyash_resolve_alone resolve_alone.c)
mir14_own_code(nyash_resolve_alone)
target_link_libraries(nyash_resolve_alone PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,mir14_nyash_resolve,mir14_nyash_syntax>")
set_target_properties(nyash_resolve_alone PROPERTIES
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,mir14_nyash_resolve,mir14_nyash_syntax"
  RUNTIME_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/tests")
add_test(NAME nyash/resolve_alone COMMAND nyash_resolve_alone)
set_tests_properties(nyash/resolve_alone PROPERTIES LABELS nyash)
