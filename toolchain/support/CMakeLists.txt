mir14_add_stage(support
  SOURCES
    arena.c
    bitset.c
    capture.c
    frontiers.c
    graph.c
    installation.c
    libraries.c
    output.c
    partition.c
    plugin_files.c
    process.c
    session.c
    ssa_builder.c
    stack.c
    suggestion.c
    table.c
    target.c
    temporary.c
    text.c
    utf8.c
    vector.c
    warning.c
  USES ${CMAKE_DL_LIBS}
)
mir14_define_layout(installation.c)
target_compile_definitions(mir14_support PRIVATE $<$<BOOL:${MIR14_SANITIZE}>:MIR14_SANITIZE>)
