# What a project gets from add_subdirectory(), and how plugins are shipped. Not installed.

include("${CMAKE_CURRENT_LIST_DIR}/package/Mir14Functions.cmake")

add_library(mir14_headers INTERFACE)
add_library(Mir14::headers ALIAS mir14_headers)
target_include_directories(mir14_headers SYSTEM INTERFACE "${Mir14_SOURCE_DIR}/runtime/include")

# Only a program that calls a plugin by name should need libffi.
list(JOIN MIR14_LIBFFI_LDFLAGS "," libffi)
set(MIR14_RUNTIME_LIBRARIES -Wl,--push-state,--as-needed,${libffi},-lm,--pop-state)
if(MIR14_SANITIZE)
  # AddressSanitizer must meet the C++ library at start-up if a plugin is to throw.
  list(APPEND MIR14_RUNTIME_LIBRARIES ${MIR14_SANITIZER_FLAGS}
    -Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
endif()

add_library(mir14_public_runtime INTERFACE)
add_library(Mir14::runtime ALIAS mir14_public_runtime)
target_link_libraries(mir14_public_runtime INTERFACE
  Mir14::headers "$<TARGET_FILE:mir14_runtime>" ${MIR14_RUNTIME_LIBRARIES})
add_dependencies(mir14_public_runtime mir14_runtime)

set(Mir14_INCLUDE_DIR "${Mir14_SOURCE_DIR}/runtime/include" CACHE INTERNAL "")

# mir14_ship_plugin(NAME INTERFACE file SOURCES file... [PKG_CONFIG module...] [LIBRARIES name...]
#                   [STATIC_PKG_CONFIG module...])
# makes the module mir14_NAME_module, for the tools, and the archive Mir14::NAME, for CMake
# projects. It makes neither if a module is missing or MIR14_PLUGIN_<NAME> is off. A static
# executable takes the modules of STATIC_PKG_CONFIG instead, where the system has them.
function(mir14_ship_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "INTERFACE"
    "SOURCES;PKG_CONFIG;STATIC_PKG_CONFIG;LIBRARIES")
  string(TOUPPER MIR14_PLUGIN_${name} switch)
  option(${switch} "Build the plugin ${name}, if its libraries are there" ON)
  if(NOT ${switch})
    return()
  endif()
  if(plugin_PKG_CONFIG)
    find_package(PkgConfig REQUIRED QUIET)
    pkg_check_modules(MIR14_${name} QUIET ${plugin_PKG_CONFIG})
    if(NOT MIR14_${name}_FOUND)
      message(STATUS "Mir14 leaves out the plugin ${name}, which needs ${plugin_PKG_CONFIG}")
      return()
    endif()
  endif()

  list(TRANSFORM plugin_LIBRARIES PREPEND -l)
  set(shared ${MIR14_${name}_LDFLAGS} ${plugin_LIBRARIES})
  set(static ${MIR14_${name}_STATIC_LDFLAGS} ${plugin_LIBRARIES})
  if(plugin_STATIC_PKG_CONFIG)
    pkg_check_modules(MIR14_${name}_archives QUIET ${plugin_STATIC_PKG_CONFIG})
    if(MIR14_${name}_archives_FOUND)
      set(static ${MIR14_${name}_archives_STATIC_LDFLAGS} ${plugin_LIBRARIES})
    endif()
  endif()
  set(cross_sources ${plugin_SOURCES})
  if("${plugin_SOURCES};" MATCHES "\\.cpp;")
    list(APPEND shared -lstdc++)
    list(APPEND static -lstdc++)
    set(cross_sources "")
  endif()

  # The sources are compiled once: the module is the whole archive.
  set(archive mir14_${name}_archive)
  set(module mir14_${name}_module)
  set(folder "${MIR14_BUILD_PREFIX}/lib/mir14/plugins")
  add_mir_plugin(${archive} STATIC INTERFACE ${plugin_INTERFACE} SOURCES ${plugin_SOURCES})
  add_library(Mir14::${name} ALIAS ${archive})
  mir14_own_code(${archive})
  target_compile_options(${archive} PRIVATE ${MIR14_${name}_CFLAGS_OTHER})
  target_include_directories(${archive} SYSTEM PRIVATE ${MIR14_${name}_INCLUDE_DIRS})
  set_target_properties(${archive} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${folder}" INTERFACE_INCLUDE_DIRECTORIES "")
  _mir14_link_by_kind(${archive} "${shared}" "${static}")
  add_library(${module} MODULE $<TARGET_OBJECTS:${archive}>)
  mir14_own_code(${module})
  target_link_libraries(${module} PRIVATE ${shared})
  set_target_properties(${module} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${folder}" PREFIX "" OUTPUT_NAME ${name} SUFFIX .mir14.so
    DEBUG_POSTFIX "" LINKER_LANGUAGE C)
  list(JOIN static "\n" lines)
  file(GENERATE OUTPUT "${folder}/${name}.mir14.a.libraries" CONTENT "${lines}\n")

  cmake_path(ABSOLUTE_PATH plugin_INTERFACE OUTPUT_VARIABLE interface)
  mir14_mirror("${interface}" share/mir14/plugins/${name}.mir)
  mir14_mirror("${CMAKE_CURRENT_SOURCE_DIR}" share/mir14/plugins/${name})
  set_property(GLOBAL APPEND_STRING PROPERTY MIR14_PLUGIN_IMPORTS "  _mir14_import_plugin(${name} \
SOURCES ${cross_sources} PKG_CONFIG ${plugin_PKG_CONFIG} SHARED ${shared} STATIC ${static})\n")

  if(MIR14_INSTALL)
    install(TARGETS ${archive} ${module} DESTINATION "${MIR14_INSTALL_LIBDIR}/plugins")
    install(FILES "${folder}/${name}.mir14.a.libraries"
      DESTINATION "${MIR14_INSTALL_LIBDIR}/plugins")
    install(FILES "${interface}" DESTINATION "${MIR14_INSTALL_DATADIR}/plugins" RENAME ${name}.mir)
    install(DIRECTORY ./ DESTINATION "${MIR14_INSTALL_DATADIR}/plugins/${name}"
      FILES_MATCHING PATTERN *.c PATTERN *.h)
  endif()
endfunction()
