# The VM cannot use what is linked into an executable, so add_mir_test() gives it the same C as a
# module. That is made beside the executable, to share its directory's flags, source properties,
# generated files and imported targets, but is completed and built only if a test asks for it.

function(_mir14_add_vm_module target)
  set(module ${target}_mir14_vm)
  _mir14_work_folder(${module} folder)
  get_target_property(object ${target} MIR14_OBJECT)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Mir14ListExterns.cmake")
  add_custom_command(OUTPUT "${folder}/externs.c"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECT=${object}"
            "-DOUTPUT=${folder}/externs.c" -P "${script}"
    DEPENDS ${target} "${script}"
    COMMENT "Listing the C functions of ${target}"
    VERBATIM)
  _mir14_shield_file("${folder}/externs.c")
  # It declares no true types, which link-time optimisation would warn of.
  _mir14_set_file_properties("${folder}/externs.c" COMPILE_OPTIONS -fno-lto)
  add_library(${module} MODULE EXCLUDE_FROM_ALL "${folder}/externs.c")
  set_target_properties(${module} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${folder}" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(_mir14_copy_properties from to)
  _mir14_for_configurations(properties ${ARGN})
  foreach(property IN LISTS properties)
    get_property(value TARGET ${from} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${to} PROPERTY ${property} "${value}")
    endif()
  endforeach()
endfunction()

function(_mir14_compile_like target module)
  set_target_properties(${module} PROPERTIES DISABLE_PRECOMPILE_HEADERS OFF)
  _mir14_copy_properties(${target} ${module}
    AUTOMOC AUTORCC AUTOUIC COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_FLAGS COMPILE_OPTIONS
    DISABLE_PRECOMPILE_HEADERS FOLDER INCLUDE_DIRECTORIES INTERPROCEDURAL_OPTIMIZATION
    INTERPROCEDURAL_OPTIMIZATION_<CONFIG> JOB_POOL_COMPILE PRECOMPILE_HEADERS)
  foreach(setting COMPILER_LAUNCHER EXTENSIONS STANDARD)
    _mir14_copy_properties(${target} ${module} C_${setting} CXX_${setting})
  endforeach()
  # A header that was precompiled for an executable does not suit position-independent code.
  get_property(lender TARGET ${target} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM)
  get_property(has_lender TARGET ${module} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM SET)
  if(TARGET "${lender}" AND NOT has_lender)
    set_property(TARGET ${module} PROPERTY PRECOMPILE_HEADERS
      "$<TARGET_PROPERTY:${lender},PRECOMPILE_HEADERS>")
  endif()
  # The executable's build has shown the warnings, and its options may hold -fPIE.
  target_compile_options(${module} PRIVATE -w -Wno-error -fPIC)
endfunction()

# Removes the linker flags that suit only an executable, or would hide a plugin's entry point.
function(_mir14_flags_for_module flags result)
  set(end "[^ ;>]*")
  set(unfit "--?static(-pie)?|-(no-)?pie|(-Wl,|LINKER:)${end}--(exclude-libs|version-script)${end}")
  # Twice, because neighbours share a separator.
  foreach(pass RANGE 1)
    string(REGEX REPLACE "([ ;:])(${unfit})([ ;>])" "\\1\\7" flags " ${flags} ")
  endforeach()
  string(STRIP "${flags}" flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_mir14_copy_link_settings from to)
  _mir14_copy_properties(${from} ${to} BUILD_RPATH C_LINKER_LAUNCHER CXX_LINKER_LAUNCHER
    JOB_POOL_LINK LINK_DEPENDS LINK_DIRECTORIES LINKER_LANGUAGE)
endfunction()

# Adds all the sources of one target to another, but for what mirc makes of them.
function(_mir14_share_sources from to)
  get_target_property(sources ${from} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\.mir14/([^/]+/)?(program\\.o|tests\\.txt)$")
  set_property(TARGET ${to} APPEND PROPERTY SOURCES "${sources}")
endfunction()

function(_mir14_link_like target module)
  _mir14_copy_link_settings(${target} ${module})
  foreach(property LINK_LIBRARIES LINK_OPTIONS)
    get_property(flags TARGET ${target} PROPERTY ${property})
    _mir14_flags_for_module("${flags}" flags)
    set_property(TARGET ${module} PROPERTY ${property} ${flags})
  endforeach()
  target_link_options(${module} PRIVATE LINKER:-Bsymbolic)
  _mir14_configurations(configurations)
  foreach(configuration IN LISTS configurations ITEMS "")
    _mir14_link_flags_of(${target} "${configuration}" flags)
    _mir14_flags_for_module("${flags}" flags)
    string(REGEX REPLACE "_$" "" property LINK_FLAGS_${configuration})
    set_property(TARGET ${module} PROPERTY ${property} "${flags}")
  endforeach()
  # The module is never installed, and must find shared libraries from where it is built.
  set_target_properties(${module} PROPERTIES BUILD_WITH_INSTALL_RPATH OFF SKIP_BUILD_RPATH OFF)
endfunction()

# Makes all the project's code that may end up in the module position-independent. Any target that
# a generator expression names counts, as those cannot be evaluated yet.
function(_mir14_require_pic module)
  set(seen "")
  set(waiting ${module})
  while(NOT "${waiting}" STREQUAL "")
    list(POP_FRONT waiting next)
    if(NOT TARGET "${next}" OR next IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${next})
    _mir14_real_target(${next} next)
    get_target_property(type ${next} TYPE)
    get_target_property(is_imported ${next} IMPORTED)
    if(type MATCHES "^(STATIC|OBJECT|MODULE)_LIBRARY$" AND NOT is_imported)
      set_target_properties(${next} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INTERFACE_LINK_LIBRARIES_DIRECT
                     SOURCES INTERFACE_SOURCES)
      get_property(value TARGET ${next} PROPERTY ${property})
      if(property MATCHES "SOURCES")
        string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" value "${value}")
      endif()
      string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${value}")
      list(APPEND waiting ${names})
    endforeach()
  endwhile()
endfunction()

function(_mir14_finish_vm_module target)
  set(module ${target}_mir14_vm)
  _mir14_reset_settings(${module})
  _mir14_compile_like(${target} ${module})
  _mir14_link_like(${target} ${module})
  set_target_properties(${module} PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_dependencies(${module} Mir14::mirvm)

  # The module compiles no MIR, so those sources are idle in it.
  _mir14_share_sources(${target} ${module})
  _mir14_require_pic(${module})
endfunction()

# Sets `result` to the name of the executable's module, and has that built.
function(_mir14_require_vm_module target result)
  get_target_property(is_required ${target} MIR14_HAS_TEST)
  if(NOT is_required)
    set_target_properties(${target} PROPERTIES MIR14_HAS_TEST ON)
    _mir14_defer("${CMAKE_BINARY_DIR}" _mir14_finish_vm_module ${target})
  endif()
  set(${result} ${target}_mir14_vm PARENT_SCOPE)
endfunction()
