mir14_add_stage(lir
  SOURCES
    build.c
    call_table.c
    module.c
    parse.c
    parse_body.c
    parse_names.c
    pieces.c
    print.c
    repeats.c
    scan.c
    spelling.c
    split.c
    tail_calls.c
    verify.c
  USES mir14_support
)
