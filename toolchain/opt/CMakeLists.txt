mir14_add_stage(opt
  SOURCES
    borrows.c
    calls.c
    explain.c
    escapes.c
    heap.c
    lifetimes.c
    loops.c
    optimise.c
    print.c
    strings.c
  USES mir14_infer
)
