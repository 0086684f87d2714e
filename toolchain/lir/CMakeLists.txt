mir14_add_stage(lir
  SOURCES
    build.c
    module.c
    parse.c
    print.c
    scan.c
    spelling.c
    verify.c
  USES mir14_support
)
