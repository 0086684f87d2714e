get_directory_property(own BUILDSYSTEM_TARGETS)
get_directory_property(parts DIRECTORY parts BUILDSYSTEM_TARGETS)
set_target_properties(${own} ${parts} PROPERTIES
  UNITY_BUILD ON
  DEBUG_POSTFIX -debug
  VERSION 1.2
  INSTALL_RPATH /absent
  EXPORT_PROPERTIES VERSION)
set_target_properties(words PROPERTIES OUTPUT_NAME renamed)
set_target_properties(app PROPERTIES SKIP_BUILD_RPATH ON)
target_compile_options(app PRIVATE -fPIE --coverage)
set_target_properties(app PROPERTIES LINK_FLAGS "--coverage -pie")
get_directory_property(imported IMPORTED_TARGETS)
set_target_properties(${imported} PROPERTIES MAP_IMPORTED_CONFIG_DEBUG Release)
set(CMAKE_INSTALL_LIBDIR lib64)
set(CMAKE_INCLUDE_CURRENT_DIR ON)
