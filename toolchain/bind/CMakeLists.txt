# libclang is looked for beside the LLVM in use. Without it there is no mirbind.
option(MIR14_WITH_LIBCLANG "Build mirbind, if libclang is there" ON)
get_directory_property(llvm_headers DIRECTORY ../llvm DEFINITION LLVM_INCLUDE_DIRS)
get_directory_property(llvm_libraries DIRECTORY ../llvm DEFINITION LLVM_LIBRARY_DIRS)
find_path(MIR14_LIBCLANG_INCLUDE_DIR clang-c/Index.h PATHS ${llvm_headers} NO_DEFAULT_PATH)
find_library(MIR14_LIBCLANG clang PATHS ${llvm_libraries} NO_DEFAULT_PATH)
if(NOT (MIR14_WITH_LIBCLANG AND MIR14_LIBCLANG AND MIR14_LIBCLANG_INCLUDE_DIR))
  message(STATUS "Mir14 leaves out mirbind, which needs libclang")
  return()
endif()

mir14_add_stage(bind
  SOURCES
    bind.c
    functions.c
    header.c
    macros.c
    types.c
  USES mir14_mir "${MIR14_LIBCLANG}"
)
target_include_directories(mir14_bind SYSTEM PRIVATE "${MIR14_LIBCLANG_INCLUDE_DIR}")
