# add_mir_plugin(<target> [MODULE | STATIC] INTERFACE <file> SOURCES <file>...)

# The plugin's own name, which names its files. A generated interface is taken by its file's name.
function(_mir14_plugin_name interface result)
  cmake_path(GET interface STEM name)
  get_source_file_property(is_generated "${interface}" GENERATED)
  if(NOT is_generated)
    if(NOT EXISTS "${interface}")
      message(FATAL_ERROR "add_mir_plugin: the interface ${interface} does not exist")
    endif()
    set(pattern "^[ \t]*plugin[ \t]+([A-Za-z0-9_]+)")
    file(STRINGS "${interface}" line REGEX "${pattern}" LIMIT_COUNT 1 ENCODING UTF-8)
    if(NOT line MATCHES "${pattern}")
      message(FATAL_ERROR "add_mir_plugin: ${interface} has no line `plugin NAME {`")
    endif()
    set(name ${CMAKE_MATCH_1})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${interface}")
  endif()
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# A program refers to the entry point weakly, which alone would take nothing from an archive.
function(_mir14_require_entry_point name result)
  set(${result} "-Wl,--undefined=mir14_plugin_${name}" PARENT_SCOPE)
endfunction()

# A plugin's file is found by the plugin's name, which is the same in every configuration. With a
# version, that name would be a mere link, which a package for users leaves out.
function(_mir14_finish_plugin target)
  _mir14_unset_properties(${target} <CONFIG>_POSTFIX SOVERSION VERSION)
  set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES MIR14_PLUGIN_NAME)
endfunction()

function(add_mir_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MODULE;STATIC" "INTERFACE" "SOURCES")
  _mir14_check_arguments(add_mir_plugin "${ARGV}")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_INTERFACE OR NOT DEFINED arg_SOURCES OR
     (arg_MODULE AND arg_STATIC))
    message(FATAL_ERROR
      "usage: add_mir_plugin(<target> [MODULE | STATIC] INTERFACE <file> SOURCES <file>...)")
  endif()
  _mir14_absolute("${arg_INTERFACE}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}"
    interface)
  _mir14_plugin_name("${interface}" name)

  if(arg_STATIC)
    add_library(${target} STATIC ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES SUFFIX .mir14.a)
    _mir14_require_entry_point(${name} flag)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${flag})
  else()
    # Not CMake's MODULE, which install(TARGETS) accepts only with a DESTINATION.
    add_library(${target} SHARED ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES SUFFIX .mir14.so)
  endif()
  set_target_properties(${target} PROPERTIES
    MIR14_PLUGIN_NAME ${name}
    MIR14_SOURCES "${interface}"
    PREFIX ""
    OUTPUT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden)
  target_compile_features(${target} PRIVATE c_std_99)
  _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_finish_plugin ${target})

  _mir14_work_folder(${target} folder)
  cmake_path(GET interface PARENT_PATH interface_folder)
  target_include_directories(${target} SYSTEM
    PRIVATE "${folder}" "$<TARGET_PROPERTY:Mir14::headers,INTERFACE_INCLUDE_DIRECTORIES>")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${interface_folder}>")
  _mir14_run_mirc(${target} "${folder}/${name}_plugin.h" "${interface}"
    "Generating ${name}_plugin.h" --emit=header)
  _mir14_run_mirc(${target} "${folder}/${name}_glue.c" "${interface}"
    "Generating ${name}_glue.c" --emit=glue)
endfunction()

# Gives a target its PLUGINS. `scope` is PRIVATE or INTERFACE.
function(_mir14_use_plugins command target scope)
  get_target_property(own_type ${target} TYPE)
  foreach(plugin IN LISTS ARGN)
    set(is_plugin FALSE)
    if(TARGET ${plugin})
      get_property(is_plugin TARGET ${plugin} PROPERTY MIR14_PLUGIN_NAME SET)
    endif()
    if(NOT is_plugin AND plugin MATCHES "^Mir14::")
      message(FATAL_ERROR "${command}: this Mir14 has no plugin ${plugin}; the library that it "
                          "wraps may be missing for this target")
    elseif(NOT is_plugin)
      message(FATAL_ERROR "${command}: '${plugin}' is not a target that add_mir_plugin() has made")
    endif()
    get_target_property(type ${plugin} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      _mir14_link(${target} ${scope} ${plugin})
      continue()
    endif()
    _mir14_use_module(${target} ${scope} ${plugin})
    if(scope STREQUAL "INTERFACE" OR own_type STREQUAL "STATIC_LIBRARY")
      # Only a link to it can carry the module through install(EXPORT).
      set_property(TARGET ${target} APPEND
        PROPERTY INTERFACE_LINK_LIBRARIES "$<INSTALL_INTERFACE:${plugin}>")
    endif()
  endforeach()
endfunction()

# As target_link_libraries(), but leaves the caller free to use either of its signatures.
function(_mir14_link target scope library)
  get_target_property(type ${target} TYPE)
  if(scope STREQUAL "PRIVATE")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${library}")
    set(library "$<LINK_ONLY:${library}>")
  endif()
  if(scope STREQUAL "INTERFACE" OR type STREQUAL "STATIC_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${library}")
  endif()
endfunction()

# What a shipped plugin's archive links: `shared` as a rule, and `static` in a STATIC executable.
function(_mir14_link_by_kind target shared static)
  set(is_static "$<BOOL:$<TARGET_PROPERTY:MIR14_STATIC>>")
  list(TRANSFORM shared REPLACE "(.+)" "$<$<NOT:${is_static}>:\\1>")
  list(TRANSFORM static REPLACE "(.+)" "$<${is_static}:\\1>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${shared} ${static})
endfunction()
