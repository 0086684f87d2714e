mir14_add_stage(link
  SOURCES
    link.c
    object.c
    plugins.c
    runtime.c
  USES mir14_lir
)
target_compile_definitions(mir14_link PRIVATE MIR14_SANITIZED=$<BOOL:${MIR14_SANITIZE}>)
