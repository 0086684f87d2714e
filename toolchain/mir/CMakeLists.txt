mir14_add_stage(mir
  SOURCES
    build.c
    builtin.c
    program.c
  USES mir14_support
)
