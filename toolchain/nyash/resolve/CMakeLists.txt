find_path(MIR14_TOML_INCLUDE_DIR toml++/toml.h)
if(NOT MIR14_TOML_INCLUDE_DIR)
  message(FATAL_ERROR "toml++ was not found. On Debian or Ubuntu, install libtomlplusplus-dev.")
endif()

mir14_add_stage(nyash_resolve
  SOURCES
    advice.c
    entry.c
    imports.c
    link.c
    manifest.cpp
    names.c
    patterns.c
    project.c
    references.c
    resolve.c
    support.c
    survey.c
    unused.c
    variables.c
  USES mir14_nyash_syntax
)
target_compile_features(mir14_nyash_resolve PRIVATE cxx_std_17)
target_include_directories(mir14_nyash_resolve SYSTEM PRIVATE "${MIR14_TOML_INCLUDE_DIR}")
set_source_files_properties(manifest.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOML_EXCEPTIONS=0;TOML_ENABLE_FORMATTERS=0")
