# The targets of an installed package or a build tree. The tools are always the host's. In a cross
# build the runtime and the shipped plugins are compiled from their sources, on demand.

function(_mir14_import_tool name)
  add_executable(Mir14::${name} IMPORTED GLOBAL)
  _mir14_import_file(Mir14::${name} "${_mir14_tool_dir}/${name}")
endfunction()

function(_mir14_import_archive target archive)
  add_library(${target} STATIC IMPORTED GLOBAL)
  _mir14_import_file(${target} "${archive}")
  set_target_properties(${target} PROPERTIES IMPORTED_LINK_INTERFACE_LANGUAGES "${ARGN}")
endfunction()

function(_mir14_build_runtime)
  file(GLOB sources "${_mir14_data_dir}/runtime/*/*.c")
  add_library(mir14_runtime STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(Mir14::runtime ALIAS mir14_runtime)
  _mir14_shield_target(mir14_runtime)
  set_target_properties(mir14_runtime PROPERTIES
    C_STANDARD 11 C_EXTENSIONS ON POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(mir14_runtime PRIVATE "${_mir14_data_dir}")
  target_compile_definitions(mir14_runtime PRIVATE
    _GNU_SOURCE MIR14_RUNTIME_VERSION=${_mir14_runtime_version})
  target_compile_options(mir14_runtime PRIVATE
    -w -O2 -ffunction-sections -fdata-sections -fno-fast-math -ffp-contract=off
    -fasynchronous-unwind-tables)
  target_link_libraries(mir14_runtime PUBLIC Mir14::headers -lm)

  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES ffi)
  check_c_source_compiles("#include <ffi.h>\nint main(void) { return !ffi_type_void.size; }"
    MIR14_TARGET_HAS_LIBFFI)
  if(MIR14_TARGET_HAS_LIBFFI)
    target_compile_definitions(mir14_runtime PRIVATE MIR14_HAVE_LIBFFI)
    target_link_libraries(mir14_runtime PUBLIC -Wl,--push-state,--as-needed,-lffi,--pop-state)
  endif()
endfunction()

function(_mir14_import_runtime libraries)
  add_library(Mir14::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(Mir14::headers INTERFACE "${Mir14_INCLUDE_DIR}")
  if(CMAKE_CROSSCOMPILING)
    _mir14_build_runtime()
  else()
    _mir14_import_archive(Mir14::runtime "${_mir14_library_dir}/libmir14_runtime.a" C)
    target_link_libraries(Mir14::runtime INTERFACE Mir14::headers ${libraries})
  endif()
endfunction()

# Uses the caller's plugin_ variables.
function(_mir14_build_plugin name)
  find_package(PkgConfig QUIET)
  if(plugin_PKG_CONFIG AND PKG_CONFIG_FOUND)
    pkg_check_modules(MIR14_${name} QUIET ${plugin_PKG_CONFIG})
  endif()
  if((plugin_PKG_CONFIG AND NOT MIR14_${name}_FOUND) OR NOT plugin_SOURCES)
    return()
  endif()
  set(target mir14_${name}_archive)
  list(TRANSFORM plugin_SOURCES PREPEND "${_mir14_data_dir}/plugins/${name}/")
  add_mir_plugin(${target} STATIC
    INTERFACE "${_mir14_data_dir}/plugins/${name}.mir" SOURCES ${plugin_SOURCES})
  add_library(Mir14::${name} ALIAS ${target})
  _mir14_shield_target(${target})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS ON
    EXCLUDE_FROM_ALL ON ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mir14")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -w -fno-fast-math ${MIR14_${name}_CFLAGS})
  _mir14_link_by_kind(${target} "${MIR14_${name}_LDFLAGS}" "${MIR14_${name}_STATIC_LDFLAGS}")
endfunction()

function(_mir14_import_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;PKG_CONFIG;SHARED;STATIC")
  if(CMAKE_CROSSCOMPILING)
    _mir14_build_plugin(${name})
    return()
  endif()
  _mir14_import_archive(Mir14::${name} "${_mir14_library_dir}/plugins/${name}.mir14.a" C)
  _mir14_require_entry_point(${name} flag)
  set_target_properties(Mir14::${name} PROPERTIES
    MIR14_PLUGIN_NAME ${name} INTERFACE_LINK_LIBRARIES ${flag})
  _mir14_link_by_kind(Mir14::${name} "${plugin_SHARED}" "${plugin_STATIC}")
endfunction()
