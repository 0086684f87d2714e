find_package(PkgConfig REQUIRED)
pkg_check_modules(MIR14_CJSON REQUIRED IMPORTED_TARGET libcjson>=1.7.13)

mir14_add_stage(json
  SOURCES
    body.c
    calls.c
    document.c
    fields.c
    instructions.c
    operands.c
    read.c
    signature.c
    stale.c
    write.c
    write_body.c
    "${Mir14_SOURCE_DIR}/plugins/json/scanner.c"
  USES mir14_mir PkgConfig::MIR14_CJSON
)
target_link_libraries(mir14_json PRIVATE Mir14::headers)
