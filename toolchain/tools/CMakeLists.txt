
mir14_add_stage(link_flags SOURCES link_flags.c USES mir14_link)
target_compile_definitions(mir14_link_flags PRIVATE MIR14_VERSION="${Mir14_VERSION}")

mir14_add_tool(mirld SOURCES mirld.c USES mir14_link_flags)
add_dependencies(mirld mir14_runtime)
mir14_add_tool(mirc
  SOURCES
    depfile.c
    mirc.c
    mirc_options.c
  USES mir14_link_flags mir14_llvm
)
add_dependencies(mirc mir14_runtime)

mir14_add_tool(mirsched SOURCES mirsched.c USES mir14_asl)
target_compile_definitions(mirsched PRIVATE "MIR14_VERSION=\"${Mir14_VERSION}\"")
