foreach(name IN ITEMS diagnostics imports limits lowering manual saved_files)
  add_test(NAME nyash/${name}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${MIR14_BUILD_PREFIX}/bin"
      $<TARGET_FILE:run_program>)
  set_tests_properties(nyash/${name} PROPERTIES LABELS nyash)
endforeach()
