mir14_add_stage(editor_server SOURCES server.c worker.c USES mir14_editor_answers)
target_compile_definitions(mir14_editor_server PRIVATE MIR14_VERSION="${Mir14_VERSION}")
