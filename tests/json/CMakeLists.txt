add_executable(json_diagnostics diagnostics.c)
mir14_own_code(json_diagnostics)
target_link_libraries(json_diagnostics PRIVATE mir14_load mir14_test_harness)
add_test(NAME json/diagnostics COMMAND json_diagnostics)

add_test(NAME json/written_and_read_back
  COMMAND run_program "$<TARGET_FILE_DIR:mirc>" json
    "${Mir14_SOURCE_DIR}/tests/programs/json/written_and_read_back.mir")
add_test(NAME json/scopes
  COMMAND run_program "$<TARGET_FILE_DIR:mirc>" json
    "${Mir14_SOURCE_DIR}/tests/programs/mir/scopes.mir")
