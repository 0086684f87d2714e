mir14_add_stage(load
  SOURCES
    load.c
    plugins.c
  USES mir14_json mir14_mir mir14_nyash_lower mir14_runtime
)
