# The shipped plugins, a folder each. See mir14_ship_plugin() in cmake/PublicTargets.cmake.
foreach(plugin csv files hakorune http json process regex server sqlite task tcp udp unicode window)
  add_subdirectory(${plugin})
endforeach()

# A cross build compiles the plugins from their installed sources, which include these headers.
mir14_mirror("${CMAKE_CURRENT_SOURCE_DIR}/common" share/mir14/plugins/common)
if(MIR14_INSTALL)
  install(DIRECTORY common DESTINATION "${MIR14_INSTALL_DATADIR}/plugins")
endif()
