add_mir_bindings(zlib_api HEADER zlib.h LIBRARIES ZLIB::ZLIB)
add_mir_bindings(sqlite_api HEADER sqlite3.h LIBRARIES SQLite::SQLite3)
add_mir_bindings(stat_api HEADER sys/stat.h)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)
target_compile_definitions(settings INTERFACE "GREETING=\"two words\"")
# Clang refuses the second of these, so it must not get it.
target_compile_options(settings INTERFACE -fshort-enums $<$<C_COMPILER_ID:GNU>:-fconserve-stack>)
add_mir_bindings(local_api HEADER local.h LIBRARIES settings OPTIONS -DSTEP=1)
