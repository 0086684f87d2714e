# Where Mir14's files go. The build tree mirrors an installation, one for each configuration, so
# the tools find their files in the same way in both. Not installed.

include(GNUInstallDirs)

get_property(mir14_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(mir14_multi_config)
  set(MIR14_BUILD_PREFIX "${Mir14_BINARY_DIR}/$<CONFIG>")
  list(TRANSFORM CMAKE_CONFIGURATION_TYPES PREPEND "${Mir14_BINARY_DIR}/"
    OUTPUT_VARIABLE mir14_build_prefixes)
else()
  set(MIR14_BUILD_PREFIX "${Mir14_BINARY_DIR}")
  set(mir14_build_prefixes "${Mir14_BINARY_DIR}")
endif()

set(MIR14_INSTALL_LIBDIR "${CMAKE_INSTALL_LIBDIR}/mir14")
set(MIR14_INSTALL_DATADIR "${CMAKE_INSTALL_DATADIR}/mir14")

# Links rather than copies, so that an edited source needs no build step.
function(mir14_mirror source destination)
  foreach(prefix IN LISTS mir14_build_prefixes)
    cmake_path(GET destination PARENT_PATH folder)
    file(MAKE_DIRECTORY "${prefix}/${folder}")
    file(CREATE_LINK "${source}" "${prefix}/${destination}" SYMBOLIC)
  endforeach()
endfunction()

mir14_mirror("${Mir14_SOURCE_DIR}/runtime/include/mir14" include/mir14)
mir14_mirror("${Mir14_SOURCE_DIR}/runtime" share/mir14/runtime)
mir14_mirror("${Mir14_SOURCE_DIR}/std" share/mir14/std)
mir14_mirror("${Mir14_SOURCE_DIR}/toolchain/gdb" share/mir14/gdb)
mir14_mirror("${Mir14_SOURCE_DIR}/toolchain/tmd/machines" share/mir14/machines)
mir14_mirror("${Mir14_SOURCE_DIR}/toolchain/editor/highlighting" share/mir14/highlighting)
foreach(prefix IN LISTS mir14_build_prefixes)
  file(TOUCH "${prefix}/share/mir14/build-tree")
endforeach()

# Tells a source file the way from the installed tools to the other installed folders.
function(mir14_define_layout source)
  set(HEADERS "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  set(LIBRARIES "${CMAKE_INSTALL_FULL_LIBDIR}/mir14")
  set(DATA "${CMAKE_INSTALL_FULL_DATADIR}/mir14")
  foreach(folder HEADERS LIBRARIES DATA)
    file(RELATIVE_PATH way "${CMAKE_INSTALL_FULL_BINDIR}" "${${folder}}")
    set_property(SOURCE ${source} APPEND
      PROPERTY COMPILE_DEFINITIONS "MIR14_TO_${folder}=\"${way}\"")
  endforeach()
endfunction()
