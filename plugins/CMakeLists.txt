# The shipped plugins, a folder each. See mir14_ship_plugin() in cmake/PublicTargets.cmake.
foreach(plugin files hakorune http json regex sqlite tcp window)
  add_subdirectory(${plugin})
endforeach()
