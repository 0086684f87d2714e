find_path(MIR14_TOML_INCLUDE_DIR toml++/toml.h)
if(NOT MIR14_TOML_INCLUDE_DIR)
  message(FATAL_ERROR "toml++ was not found. On Debian or Ubuntu, install libtomlplusplus-dev.")
endif()

mir14_add_stage(nyash
  SOURCES
    lower/builtin.c
    lower/call.c
    lower/emit.c
    lower/entry.c
    lower/expression.c
    lower/function.c
    lower/loop.c
    lower/match.c
    lower/member.c
    lower/program.c
    lower/scope.c
    lower/statement.c
    resolve/advice.c
    resolve/imports.c
    resolve/link.c
    resolve/manifest.cpp
    resolve/names.c
    resolve/project.c
    resolve/resolve.c
    resolve/survey.c
    syntax/enum.c
    syntax/lexer.c
    syntax/parse_declaration.c
    syntax/parse_expression.c
    syntax/parse_match.c
    syntax/parse_statement.c
    syntax/parser.c
    syntax/program_tree.c
    syntax/tree.c
  USES mir14_json mir14_mir
)
target_compile_features(mir14_nyash PRIVATE cxx_std_17)
target_include_directories(mir14_nyash SYSTEM PRIVATE "${MIR14_TOML_INCLUDE_DIR}")
set_source_files_properties(resolve/manifest.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOML_EXCEPTIONS=0;TOML_ENABLE_FORMATTERS=0")
