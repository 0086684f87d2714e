# How a program finds its MODULE plugins, in the build tree and once installed. The runtime looks
# for NAME.mir14.so in the program's RUNPATH, in its folder and in ../lib.

function(_mir14_use_module target scope plugin)
  # A link directory goes into the build tree's RUNPATH. An archive has none, but its user has.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    # The archive may be exported without the plugin.
    target_link_directories(${target} INTERFACE
      "$<BUILD_INTERFACE:$<$<TARGET_EXISTS:${plugin}>:$<TARGET_FILE_DIR:${plugin}>>>")
  else()
    target_link_directories(${target} ${scope}
      "$<BUILD_INTERFACE:$<TARGET_FILE_DIR:$<TARGET_NAME:${plugin}>>>")
  endif()
  target_include_directories(${target} ${scope}
    "$<BUILD_INTERFACE:$<TARGET_PROPERTY:${plugin},INTERFACE_INCLUDE_DIRECTORIES>>")
  add_dependencies(${target} ${plugin})
  set_property(TARGET ${target} APPEND PROPERTY MIR14_MODULES ${plugin})
endfunction()

# Finds the MODULE plugins that reach a target through PLUGINS, and apart from them those that
# reach it through target_link_libraries(), which the system's loader may need too.
function(_mir14_modules_of target named_result linked_result)
  set(named "")
  set(linked "")
  _mir14_linked_targets(${target} libraries)
  foreach(library IN LISTS libraries)
    get_property(more TARGET ${library} PROPERTY MIR14_MODULES)
    list(APPEND named ${more})
    get_property(is_plugin TARGET ${library} PROPERTY MIR14_PLUGIN_NAME SET)
    get_target_property(type ${library} TYPE)
    if(is_plugin AND type STREQUAL "SHARED_LIBRARY")
      list(APPEND linked ${library})
    endif()
  endforeach()
  set(${named_result} "${named}" PARENT_SCOPE)
  set(${linked_result} "${linked}" PARENT_SCOPE)
endfunction()

# Takes back any property that would give the module a name under which no program finds it.
function(_mir14_keep_module_name module)
  get_target_property(name ${module} MIR14_PLUGIN_NAME)
  _mir14_for_configurations(properties PREFIX SUFFIX OUTPUT_NAME OUTPUT_NAME_<CONFIG>
    <CONFIG>_OUTPUT_NAME LIBRARY_OUTPUT_NAME LIBRARY_OUTPUT_NAME_<CONFIG>)
  foreach(property IN LISTS properties)
    set(wanted "${name}")
    if(property STREQUAL "PREFIX")
      set(wanted "")
    elseif(property STREQUAL "SUFFIX")
      set(wanted .mir14.so)
    endif()
    get_property(value TARGET ${module} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "" AND NOT "${value}" STREQUAL "${wanted}")
      message(WARNING "add_mir_plugin: the ${property} of ${module} is ignored, because programs "
                      "look for the file ${name}.mir14.so")
      set_property(TARGET ${module} PROPERTY ${property} "${wanted}")
    endif()
  endforeach()
endfunction()

# Where the build tree has no RUNPATH, a symbolic link beside the program leads to the module.
function(_mir14_place_module_beside target module)
  string(MAKE_C_IDENTIFIER "${module}" suffix)
  set(placer ${target}_mir14_${suffix}_link)
  get_target_property(is_skipped ${target} SKIP_BUILD_RPATH)
  get_target_property(is_as_installed ${target} BUILD_WITH_INSTALL_RPATH)
  if(TARGET ${placer} OR NOT (CMAKE_SKIP_RPATH OR is_skipped OR is_as_installed))
    return()
  endif()
  get_target_property(name ${module} MIR14_PLUGIN_NAME)
  set(folder "$<TARGET_FILE_DIR:${target}>")
  set(is_there "$<STREQUAL:${folder},$<TARGET_FILE_DIR:${module}>>")
  add_custom_target(${placer}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "$<IF:${is_there},true,ln>" -sf "$<TARGET_FILE:${module}>" "${folder}/${name}.mir14.so"
    VERBATIM)
  add_dependencies(${target} ${placer})
endfunction()

# Where install(TARGETS) puts things, whether or not this directory has included GNUInstallDirs.
function(_mir14_install_folder kind folder result)
  if(CMAKE_INSTALL_${kind})
    set(folder "${CMAKE_INSTALL_${kind}}")
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/" NORMALIZE)
  string(REGEX REPLACE "(.)/$" "\\1" folder "${folder}")
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# The RUNPATH entry that leads from the installed target to the installed modules.
function(_mir14_way_to_modules target result)
  get_target_property(type ${target} TYPE)
  _mir14_install_folder(BINDIR bin programs)
  _mir14_install_folder(LIBDIR lib libraries)
  cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY "${programs}" OUTPUT_VARIABLE way)
  if(NOT type STREQUAL "EXECUTABLE")
    set(way .)
  endif()
  set(way "$ORIGIN/${way}")
  # An absolute folder stays where it is when the prefix changes.
  if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" AND NOT way STREQUAL "$ORIGIN/.")
    list(APPEND way "${libraries}")
  endif()
  set(${result} "${way}" PARENT_SCOPE)
endfunction()

function(_mir14_add_install_runpath target is_linked)
  _mir14_way_to_modules(${target} way)
  set(is_searched FALSE)
  if(way MATCHES "^\\$ORIGIN/(\\.|\\.\\./lib)$")
    set(is_searched TRUE)
  endif()
  get_property(runpath TARGET ${target} PROPERTY INSTALL_RPATH)
  list(GET way 0 entry)
  # The system's loader, which opens a linked module, searches neither folder by itself.
  if(entry IN_LIST runpath OR (is_searched AND NOT is_linked))
    return()
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${way})
  if(NOT is_searched AND (CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH))
    message(WARNING "With CMAKE_SKIP_RPATH or CMAKE_SKIP_INSTALL_RPATH, the installed ${target} "
                    "cannot find MODULE plugins in ${entry}. Install them in lib or beside it, "
                    "make them STATIC, or run it with MIR14_PLUGIN_PATH.")
  endif()
endfunction()

# AddressSanitizer aborts at a module's first `throw` unless it met the C++ library at start-up. The
# module would load that a moment later anyway.
function(_mir14_link_cxx_library_early target module)
  get_property(sources TARGET ${module} PROPERTY SOURCES)
  if("${sources};" MATCHES "\\.(cpp|cc|cxx)[;>]" AND
     "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
    _mir14_link(${target} PRIVATE -Wl,--push-state,--no-as-needed,-lstdc++,--pop-state)
  endif()
endfunction()

# Lets the target find all the modules that reach it.
function(_mir14_reach_modules target)
  _mir14_modules_of(${target} named linked)
  foreach(module IN LISTS linked)
    _mir14_use_module(${target} PRIVATE ${module})
  endforeach()
  get_target_property(type ${target} TYPE)
  get_property(is_static TARGET ${target} PROPERTY MIR14_STATIC)
  foreach(module IN LISTS named linked)
    if(is_static)
      message(FATAL_ERROR "add_mir_executable: the STATIC executable ${target} cannot load the "
                          "MODULE plugin ${module}; make that plugin STATIC")
    elseif(NOT TARGET ${module}) # It was imported in another directory.
      continue()
    endif()
    _mir14_real_target(${module} module)
    _mir14_keep_module_name(${module})
    if(type STREQUAL "EXECUTABLE")
      _mir14_link_cxx_library_early(${target} ${module})
    endif()
    if(NOT type STREQUAL "STATIC_LIBRARY")
      _mir14_place_module_beside(${target} ${module})
    endif()
  endforeach()
  list(LENGTH linked linked_count)
  if(NOT "${named}${linked}" STREQUAL "" AND NOT type STREQUAL "STATIC_LIBRARY")
    _mir14_add_install_runpath(${target} ${linked_count})
  endif()
endfunction()
