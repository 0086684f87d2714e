mir14_add_stage(editor_model
  SOURCES
    describe.c
    index.c
    members.c
    mir_names.c
    nyash_declarations.c
    nyash_types.c
    nyash_uses.c
    scope.c
    symbols.c
    types.c
  USES mir14_editor_workspace
)
