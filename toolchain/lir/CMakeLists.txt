mir14_add_stage(lir
  SOURCES
    module.c
    parse.c
    print.c
    scan.c
    spelling.c
    verify.c
  USES mir14_support
)
