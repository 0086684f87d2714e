# Nothing here is a test: a time is no reason to fail. `bench` runs the main tables.
add_mir_plugin(tally INTERFACE overheads/tally.mir SOURCES overheads/tally.c)
add_mir_plugin(tally_static STATIC INTERFACE overheads/tally.mir SOURCES overheads/tally.c)
set_target_properties(tally_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY static)
target_compile_options(tally PRIVATE -O2)
target_compile_options(tally_static PRIVATE -O2)
add_mir_plugin(sorter INTERFACE calling_c/sorter.mir SOURCES calling_c/sorter.c)
mir14_own_code(sorter)
target_compile_options(sorter PRIVATE -O2)

find_program(MIR14_BENCH_CLANG NAMES clang-19 clang
  DOC "The clang that compile times are held against")
find_program(MIR14_BENCH_CLANGD NAMES clangd-19 clangd DOC "The clangd that mirls is held against")

add_executable(mirbench
  compile_time.c editor.c growth.c large_program.c main.c overheads.c programs.c template.c)
mir14_own_code(mirbench)
target_link_libraries(mirbench PRIVATE mir14_editor_protocol mir14_test_harness m)
target_compile_definitions(mirbench PRIVATE
  "TOOLS_FOLDER=\"$<TARGET_FILE_DIR:mirc>\""
  "BENCH_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  "TALLY_PLUGIN=\"$<TARGET_FILE:tally>\""
  "TALLY_ARCHIVE=\"$<TARGET_FILE:tally_static>\""
  "CLANG=\"${MIR14_BENCH_CLANG}\""
  "CLANGD=\"${MIR14_BENCH_CLANGD}\""
)
add_dependencies(mirbench mirc mirls mirvm mir14_runtime tally tally_static)

add_custom_target(bench COMMAND mirbench programs ordinary everyday USES_TERMINAL)
