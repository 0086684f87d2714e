
mir14_add_stage(flags SOURCES flags.c operands.c USES mir14_support)
target_compile_definitions(mir14_flags PRIVATE MIR14_VERSION="${Mir14_VERSION}")
mir14_add_stage(link_flags SOURCES link_flags.c USES mir14_flags mir14_link)

mir14_add_tool(mirld SOURCES mirld.c USES mir14_link_flags)
add_dependencies(mirld mir14_runtime)
mir14_add_tool(mirc
  SOURCES
    depfile.c
    mirc.c
    mirc_options.c
    mirc_run.c
    $<$<BOOL:${MIR14_SANITIZE}>:sanitizer.c>
  USES mir14_check mir14_interface mir14_link_flags mir14_llvm mir14_tmd mir14_lower mir14_runtime
)

mir14_add_stage(run_flags SOURCES run_flags.c USES mir14_link_flags mir14_load)
mir14_add_tool(mirvm SOURCES mirvm.c USES mir14_run_flags mir14_vm)
mir14_add_tool(mirparity SOURCES mirparity.c USES mir14_run_flags)

mir14_add_tool(mirfmt SOURCES mirfmt.c USES mir14_flags mir14_format)
mir14_add_tool(mirls SOURCES mirls.c USES mir14_editor_server mir14_flags)
mir14_add_tool(mirsched SOURCES mirsched.c USES mir14_asl mir14_flags)

if(TARGET mir14_bind)
  mir14_add_tool(mirbind SOURCES depfile.c mirbind.c USES mir14_bind mir14_flags)
endif()
