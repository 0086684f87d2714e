add_mir_plugin(probe INTERFACE probe.mir SOURCES probe.c)

add_executable(mirdiff compare.c grammar.c main.c shrink.c)
mir14_own_code(mirdiff)
target_link_libraries(mirdiff PRIVATE mir14_test_harness)
target_compile_definitions(mirdiff PRIVATE
  "TOOLS_FOLDER=\"$<TARGET_FILE_DIR:mirc>\""
  "GRAMMAR_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  "PLUGIN_FOLDER=\"$<TARGET_FILE_DIR:probe>\""
)
add_dependencies(mirdiff mirc mirvm mir14_runtime probe)
if(TARGET mir14_task_module)
  add_dependencies(mirdiff mir14_task_module)
  target_compile_definitions(mirdiff PRIVATE HAS_TASKS)
endif()

# Each test has seeds of its own, so that together they cover more programs.
function(add_differential_test name seed count routes)
  add_test(NAME differential/${name}
    COMMAND mirdiff --seed=${seed} --count=${count} --routes=${routes})
  # CTest starts the costliest first, so that no core idles while one of these ends.
  set_tests_properties(differential/${name} PROPERTIES COST ${count})
endfunction()

add_differential_test(trips 1 30 text,phi,json,json-phi)
add_differential_test(O0 101 20 O0)
add_differential_test(O2 201 40 O2)
add_differential_test(jit 301 10 phi+jit)
if(TARGET mir14_tmd)
  add_differential_test(tmd 401 20 tmd,tmd-O0)
endif()
