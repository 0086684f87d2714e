mir14_add_stage(editor_workspace
  SOURCES
    analysis.c
    brackets.c
    files.c
    lines.c
    programs.c
    targets.c
    workspace.c
  USES mir14_check mir14_json
)
