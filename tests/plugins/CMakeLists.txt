add_mir_plugin(test_probe INTERFACE programs/lib/probe.mir SOURCES probe_boxes.c probe_values.c)
add_mir_plugin(test_words INTERFACE programs/lib/words.mir SOURCES words.cpp)
mir14_own_code(test_probe)
mir14_own_code(test_words)

file(GLOB programs CONFIGURE_DEPENDS programs/*.hako)
foreach(program IN LISTS programs)
  cmake_path(GET program FILENAME name)
  foreach(engine vm O0 O2 tmd)
    add_test(NAME plugins/${name}:${engine}
      COMMAND run_program "${MIR14_BUILD_PREFIX}/bin" ${engine} "${program}")
    set_tests_properties(plugins/${name}:${engine} PROPERTIES
      ENVIRONMENT "MIR14_PLUGIN_PATH=$<TARGET_FILE_DIR:test_probe>")
  endforeach()
endforeach()

add_script_test(plugins/commands commands.sh "${MIR14_BUILD_PREFIX}/bin"
  $<IF:$<BOOL:${MIR14_SANITIZE}>,ON,OFF>)
