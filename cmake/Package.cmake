# The package for find_package(), both in the build tree and installed, and CPack. Not installed.

include(CMakePackageConfigHelpers)

get_property(tools GLOBAL PROPERTY MIR14_TOOLS)
get_property(plugin_imports GLOBAL PROPERTY MIR14_PLUGIN_IMPORTS)
string(REPLACE ";" " " plugin_imports "${plugin_imports}")
list(TRANSFORM tools REPLACE "(.+)" "  _mir14_import_tool(\\1)\n" OUTPUT_VARIABLE imports)
string(JOIN "" imports ${imports})
string(APPEND imports "  _mir14_import_runtime(\"${MIR14_RUNTIME_LIBRARIES}\")\n${plugin_imports}")

# The folders are relative to `destination`'s final place.
function(mir14_write_package destination module_dir tool_dir include_dir library_dir data_dir)
  configure_file("${Mir14_SOURCE_DIR}/cmake/Mir14Config.cmake.in" "${destination}/Mir14Config.cmake"
    @ONLY)
  # The tools run on the host, whatever the size of the target's pointers.
  write_basic_package_version_file("${destination}/Mir14ConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
endfunction()

foreach(prefix IN LISTS mir14_build_prefixes)
  mir14_write_package("${prefix}" "${Mir14_SOURCE_DIR}/cmake/package"
    bin include lib/mir14 share/mir14)
endforeach()

if(NOT MIR14_INSTALL)
  return()
endif()

set(ways "")
foreach(folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}"
               "${CMAKE_INSTALL_FULL_LIBDIR}/mir14")
  file(RELATIVE_PATH way "${CMAKE_INSTALL_FULL_DATADIR}/mir14/cmake" "${folder}")
  list(APPEND ways "${way}")
endforeach()
set(staged "${Mir14_BINARY_DIR}/CMakeFiles/package")
mir14_write_package("${staged}" "\${CMAKE_CURRENT_LIST_DIR}" ${ways} ..)

set(data "${MIR14_INSTALL_DATADIR}")
set_target_properties(${tools} mir14_llvm_module PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${tools})
install(TARGETS mir14_llvm_module mir14_runtime DESTINATION "${MIR14_INSTALL_LIBDIR}")
install(DIRECTORY runtime/include/ TYPE INCLUDE)
install(DIRECTORY runtime std apps/starter DESTINATION "${data}"
  REGEX "/(runtime|std)/CMakeLists.txt$|/starter/build[^/]*$" EXCLUDE)
install(DIRECTORY toolchain/tmd/machines DESTINATION "${data}")
install(DIRECTORY toolchain/editor/highlighting DESTINATION "${data}")
install(DIRECTORY toolchain/gdb DESTINATION "${data}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY cmake/package/ "${staged}/" DESTINATION "${data}/cmake")
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/mir14")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME mir14)
  set(CPACK_PACKAGE_FILE_NAME mir14-${Mir14_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-linux)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${Mir14_SOURCE_DIR}/build[^/]*/")
  include(CPack)
endif()
