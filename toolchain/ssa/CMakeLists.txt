mir14_add_stage(ssa
  SOURCES
    births.c
    build.c
    function.c
    literals.c
    narrow.c
    rename.c
    translate.c
  USES mir14_mir
)
