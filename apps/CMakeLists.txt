# Each folder is also a project of its own. The tests build starter/ from a package.
add_subdirectory(rules)
