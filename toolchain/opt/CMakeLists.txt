mir14_add_stage(opt
  SOURCES
    borrows.c
    calls.c
    clones.c
    dispatch.c
    explain.c
    flow.c
    frames.c
    heap.c
    infer.c
    lifetimes.c
    optimise.c
    print.c
    type.c
  USES mir14_ssa
)
