find_package(PkgConfig REQUIRED)
pkg_check_modules(MIR14_CJSON REQUIRED IMPORTED_TARGET libcjson)

mir14_add_stage(json
  SOURCES
    document.c
  USES mir14_support PkgConfig::MIR14_CJSON
)
