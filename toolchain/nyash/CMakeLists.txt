# Separate stages, so that a tool can take the syntax trees, or also their names, without making MIR.
add_subdirectory(syntax)
add_subdirectory(resolve)
add_subdirectory(lower)
add_subdirectory(lint)
