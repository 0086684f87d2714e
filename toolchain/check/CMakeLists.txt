mir14_add_stage(check
  SOURCES
    check.c
  USES mir14_infer mir14_load
)
