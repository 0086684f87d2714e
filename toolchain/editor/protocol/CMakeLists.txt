mir14_add_stage(editor_protocol SOURCES channel.c messages.c USES mir14_editor_workspace)
