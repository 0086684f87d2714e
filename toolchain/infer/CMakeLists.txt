mir14_add_stage(infer
  SOURCES
    clones.c
    dispatch.c
    flow.c
    infer.c
    type.c
    typed.c
  USES mir14_ssa
)
