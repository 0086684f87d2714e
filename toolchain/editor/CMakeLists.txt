# The language server, in stages of its own.
add_subdirectory(workspace) # Which files and programs there are.
add_subdirectory(model)     # What the names in them mean.
add_subdirectory(protocol)
add_subdirectory(answers)
add_subdirectory(server)
