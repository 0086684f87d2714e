mir14_add_stage(nyash_lint
  SOURCES
    fields.c
    lint.c
    names.c
    reach.c
    values.c
  USES mir14_nyash_resolve
)
