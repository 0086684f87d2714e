# Keeps the settings of a project that has Mir14 as a subproject from changing how Mir14 is built,
# so that it behaves as an installed one does. Not installed.

# Everything here is local to Mir14's directory.
if(NOT PROJECT_IS_TOP_LEVEL)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES
                   LINK_OPTIONS)
    set_property(DIRECTORY PROPERTY ${property} "")
  endforeach()
  if(NOT MIR14_WERROR)
    add_compile_options(-w)
  endif()

  # The other flags stay, as they may describe the toolchain.
  set(unfit "--?static(-pie)?|-Ofast|-ffast-math|-f(no-)?sanitize[^ ]*|-fno-(exceptions|rtti)")
  get_directory_property(variables VARIABLES)
  list(FILTER variables INCLUDE REGEX "^CMAKE_(C|CXX|EXE_LINKER|MODULE_LINKER)_FLAGS")
  foreach(variable IN LISTS variables)
    string(REPLACE " " "  " flags " ${${variable}} ")
    string(REGEX REPLACE " (${unfit}) " "" flags "${flags}")
    string(REPLACE "  " " " ${variable} "${flags}")
  endforeach()
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_INCLUDE_CURRENT_DIR OFF)
endif()

# LLVM's package has one configuration, which a map must not rule out.
get_directory_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CMAKE_MAP_IMPORTED_CONFIG_")
foreach(variable IN LISTS variables)
  list(APPEND ${variable} Release RelWithDebInfo MinSizeRel Debug None)
endforeach()

# Shields every target in these folders and beneath them; see package/Mir14Settings.cmake.
function(mir14_shield_folders)
  foreach(folder IN LISTS ARGN)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      _mir14_shield_target(${target})
    endforeach()
    get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
    mir14_shield_folders(${subfolders})
  endforeach()
endfunction()
