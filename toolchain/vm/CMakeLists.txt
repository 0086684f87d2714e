mir14_add_stage(vm
  SOURCES
    decode.c
    evaluate.c
    extern.c
    image.c
    interpret.c
    native.c
    storage.c
    switches.c
    trace.c
    vm.c
  USES mir14_load mir14_runtime
)

# Users' programs run on this, so it is optimised however the toolchain itself is built.
set_source_files_properties(evaluate.c interpret.c native.c PROPERTIES
  COMPILE_OPTIONS "-O2;-ffp-contract=off;-fno-tree-slp-vectorize")
mir14_define_runtime_version(image.c)
