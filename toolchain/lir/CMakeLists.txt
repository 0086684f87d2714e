mir14_add_stage(lir
  SOURCES
    module.c
  USES mir14_support
)
