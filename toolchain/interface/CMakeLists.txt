mir14_add_stage(interface
  SOURCES
    c_text.c
    generate.c
    library.c
    plugin_glue.c
    plugin_header.c
    plugin_shape.c
  USES mir14_mir
)
