# The shipped plugins, a folder each. See mir14_ship_plugin() in cmake/PublicTargets.cmake.
