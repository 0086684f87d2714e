mir14_add_stage(link
  SOURCES
    link.c
    object.c
    plugins.c
    runtime.c
    version.c
  USES mir14_lir
)
# Sanitized code needs the sanitizer libraries of the very compiler that built it.
target_compile_definitions(mir14_link PRIVATE
  MIR14_SANITIZED=$<BOOL:${MIR14_SANITIZE}>
  MIR14_HOST_COMPILER="$<IF:$<BOOL:${MIR14_SANITIZE}>,${CMAKE_C_COMPILER},cc>"
)
mir14_define_runtime_version(runtime.c version.c)
