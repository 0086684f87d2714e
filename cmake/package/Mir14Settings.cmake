# A project's settings for all its targets are written with its own code in mind. This keeps them
# from breaking the code that Mir14 adds: generated files, the runtime and the shipped plugins.

# The suffixes of per-configuration properties and variables, such as DEBUG.
function(_mir14_configurations result)
  set(names Debug Release RelWithDebInfo MinSizeRel
    ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  list(TRANSFORM names TOUPPER)
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Sets `result` to the names, with one for each configuration in place of any that holds <CONFIG>.
function(_mir14_for_configurations result)
  _mir14_configurations(configurations)
  set(names "")
  foreach(configuration IN LISTS configurations)
    string(REPLACE "<CONFIG>" "${configuration}" more "${ARGN}")
    list(APPEND names ${more})
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

function(_mir14_unset_properties target)
  _mir14_for_configurations(properties ${ARGN})
  foreach(property IN LISTS properties)
    set_property(TARGET ${target} PROPERTY ${property})
  endforeach()
endfunction()

# Sets properties of a generated file, whose path may hold $<CONFIG>.
function(_mir14_set_file_properties file)
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "")
    string(REPLACE "$<CONFIG>" "${configuration}" path "${file}")
    set_source_files_properties("${path}" PROPERTIES ${ARGN})
  endforeach()
endfunction()

# A generated file is compiled alone and unchecked. Its static names could clash in a unity build,
# and the target's precompiled header, warnings and standard may be for C++.
function(_mir14_shield_file file)
  _mir14_set_file_properties("${file}" GENERATED ON COMPILE_FLAGS "-w -Wno-error -std=gnu11"
    SKIP_AUTOGEN ON SKIP_LINTING ON SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(_mir14_reset_settings target)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  _mir14_unset_properties(${target}
    AUTOMOC AUTORCC AUTOUIC COMPILE_WARNING_AS_ERROR LINK_LIBRARIES_ONLY_TARGETS LINK_WHAT_YOU_USE
    INTERPROCEDURAL_OPTIMIZATION INTERPROCEDURAL_OPTIMIZATION_<CONFIG>
    UNITY_BUILD <CONFIG>_POSTFIX
    ARCHIVE_OUTPUT_DIRECTORY_<CONFIG> LIBRARY_OUTPUT_DIRECTORY_<CONFIG>
    RUNTIME_OUTPUT_DIRECTORY_<CONFIG>)
  foreach(checker CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
    _mir14_unset_properties(${target} C_${checker} CXX_${checker})
  endforeach()
endfunction()

# For a target that is built from Mir14's own sources. The reset comes last, as a project may also
# loop over all targets and set their properties.
function(_mir14_shield_target target)
  _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_reset_settings ${target})
endfunction()

function(_mir14_reset_configuration_map target)
  _mir14_unset_properties(${target} MAP_IMPORTED_CONFIG_<CONFIG>)
endfunction()

# An imported file serves every configuration, so a map that names some would find nothing.
function(_mir14_import_file target file)
  set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION "${file}")
  _mir14_reset_configuration_map(${target})
  _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_reset_configuration_map ${target})
endfunction()

# The flags that an executable's link gets from its directory's variables and its own LINK_FLAGS,
# in one configuration, or in all if that is "".
function(_mir14_link_flags_of target configuration result)
  string(REGEX REPLACE ".+" "_\\0" suffix "${configuration}")
  get_target_property(folder ${target} BINARY_DIR)
  get_directory_property(common DIRECTORY "${folder}" DEFINITION CMAKE_EXE_LINKER_FLAGS${suffix})
  get_property(own TARGET ${target} PROPERTY LINK_FLAGS${suffix})
  set(${result} "${common} ${own}" PARENT_SCOPE)
endfunction()
