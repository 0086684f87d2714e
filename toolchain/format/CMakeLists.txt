mir14_add_stage(format
  SOURCES
    format.c
    layout.c
    lines.c
    mir_words.c
    nyash_words.c
  USES mir14_mir mir14_nyash_syntax
)
