mir14_add_stage(infer
  SOURCES
    clones.c
    dispatch.c
    flow.c
    infer.c
    map_keys.c
    merge.c
    points_to.c
    receivers.c
    records.c
    solve.c
    splitting.c
    statics.c
    type.c
    typed.c
  USES mir14_ssa
)
