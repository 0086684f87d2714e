add_library(mir14_runtime STATIC
  array.c
  array_methods.c
  closure.c
  cycles.c
  destroy.c
  embed.c
  ending.c
  errors.c
  files.c
  foreign.c
  heap.c
  instance.c
  map.c
  math.c
  number_format.c
  number_methods.c
  number_parse.c
  operators.c
  output.c
  plugin_call.c
  plugin_frame.c
  plugin_host.c
  plugin_load.c
  plugin_reflection.c
  plugin_search.c
  plugin_send.c
  plugin_values.c
  process.c
  run.c
  show.c
  text.c
  text_methods.c
  unicode.c
  weak.c)
mir14_own_code(mir14_runtime)
set_target_properties(mir14_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/lib/mir14"
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)
target_include_directories(mir14_runtime PUBLIC include INTERFACE "${Mir14_SOURCE_DIR}")

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(MIR14_LIBFFI QUIET IMPORTED_TARGET GLOBAL libffi)
endif()
if(NOT MIR14_LIBFFI_FOUND)
  message(FATAL_ERROR "Mir14 needs libffi. Install libffi-dev and pkg-config, as "
                      "cmake/bootstrap.sh does.")
endif()
target_compile_definitions(mir14_runtime PRIVATE MIR14_HAVE_LIBFFI)
target_link_libraries(mir14_runtime PUBLIC PkgConfig::MIR14_LIBFFI m)

# Users' programs link this, so it is optimised however the toolchain itself is built. Packing the
# two words of a Value into a vector would send them through memory.
target_compile_options(mir14_runtime PRIVATE
  -ffunction-sections -fdata-sections -ffp-contract=off -fno-tree-slp-vectorize
  $<$<NOT:$<BOOL:${MIR14_SANITIZE}>>:-O2>)
