find_path(MIR14_TOML_INCLUDE_DIR toml++/toml.h)
if(NOT MIR14_TOML_INCLUDE_DIR)
  message(FATAL_ERROR "toml++ was not found. On Debian or Ubuntu, install libtomlplusplus-dev.")
endif()

mir14_add_stage(nyash
  SOURCES
    advice.c
    emit.c
    enum.c
    imports.c
    lexer.c
    link.c
    lower_builtin.c
    lower_call.c
    lower_entry.c
    lower_expression.c
    lower_function.c
    lower_loop.c
    lower_match.c
    lower_member.c
    lower_program.c
    lower_statement.c
    manifest.cpp
    names.c
    nyash.c
    parse_declaration.c
    parse_expression.c
    parse_match.c
    parse_statement.c
    parser.c
    program_tree.c
    project.c
    scope.c
    survey.c
    syntax.c
  USES mir14_json mir14_mir
)
target_compile_features(mir14_nyash PRIVATE cxx_std_17)
target_include_directories(mir14_nyash SYSTEM PRIVATE "${MIR14_TOML_INCLUDE_DIR}")
set_source_files_properties(manifest.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOML_EXCEPTIONS=0;TOML_ENABLE_FORMATTERS=0")
