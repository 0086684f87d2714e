add_library(mir14_runtime STATIC
  memory/boundary.c
  memory/cycles.c
  memory/destroy.c
  memory/foreign.c
  memory/heap.c
  memory/large_cells.c
  memory/sweep.c
  io/streams.c
  values/array.c
  values/call_stack.c
  values/errors.c
  values/hash.c
  values/join.c
  values/listings.c
  values/map.c
  values/number_format.c
  values/record.c
  values/show.c
  values/slices.c
  values/text.c
  values/weak.c
  methods/arithmetic.c
  methods/array_methods.c
  methods/array_sort.c
  methods/closure.c
  methods/math.c
  methods/number_methods.c
  methods/number_parse.c
  methods/operators.c
  methods/text_methods.c
  methods/unicode.c
  externs/arguments.c
  externs/callbacks.c
  externs/raw_memory.c
  externs/trampolines.c
  plugins/call.c
  plugins/frame.c
  plugins/host.c
  plugins/host_values.c
  plugins/load.c
  plugins/reflection.c
  plugins/search.c
  plugins/send.c
  plugins/waiting.c
  system/callers.c
  system/context.c
  system/embed.c
  system/ending.c
  system/files.c
  system/guard.c
  system/guest.c
  system/instance.c
  system/output.c
  system/process.c
  system/run.c
  system/stack.c
  system/termination.c
  fibers/calls.c
  fibers/fiber.c
  fibers/frames.c
  fibers/stacks.c
  fibers/task.c
  workers/constants.c
  workers/copy.c
  workers/cores.c
  workers/crew.c
  workers/family.c
  workers/lines.c
  workers/parcel.c
  workers/worker.c)
mir14_own_code(mir14_runtime)
mir14_define_runtime_version(system/instance.c)
# The switch keeps no shadow stack, so its object must not be marked as fit for one.
set_source_files_properties(system/context.c PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
set_target_properties(mir14_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/lib/mir14"
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)
target_include_directories(mir14_runtime PUBLIC include "${Mir14_SOURCE_DIR}")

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
# two words of a Value into a vector would send them through memory. Call stacks need unwind tables.
target_compile_options(mir14_runtime PRIVATE
  -ffunction-sections -fdata-sections -ffp-contract=off -fno-tree-slp-vectorize
  -fasynchronous-unwind-tables
  $<$<NOT:$<BOOL:${MIR14_SANITIZE}>>:-O2>)
