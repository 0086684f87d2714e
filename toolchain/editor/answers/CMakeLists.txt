mir14_add_stage(editor_answers
  SOURCES
    completion.c
    diagnostics.c
    edits.c
    navigation.c
    outline.c
    queries.c
    rename.c
    repair.c
    search.c
    signature.c
  USES mir14_editor_model mir14_editor_protocol mir14_format
)
