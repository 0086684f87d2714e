foreach(name IN ITEMS diagnostics imports limits lowering manual saved_files)
  add_script_test(nyash/${name} ${name}.sh "${MIR14_BUILD_PREFIX}/bin" $<TARGET_FILE:run_program>)
endforeach()
