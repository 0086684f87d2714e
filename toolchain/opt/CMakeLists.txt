mir14_add_stage(opt
  SOURCES
    borrows.c
    calls.c
    explain.c
    escapes.c
    heap.c
    layout.c
    lifetimes.c
    loops.c
    optimise.c
    places.c
    print.c
    representation.c
    verify_borrows.c
  USES mir14_infer
)
