add_library(mir14_runtime STATIC
  array.c
  array_methods.c
  closure.c
  cycles.c
  destroy.c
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
target_link_libraries(mir14_runtime PUBLIC m)

# Users' programs link this, so it is optimised however the toolchain itself is built.
target_compile_options(mir14_runtime PRIVATE
  -ffunction-sections -fdata-sections -ffp-contract=off
  $<$<NOT:$<BOOL:${MIR14_SANITIZE}>>:-O2>)
