# LLVM's package accepts only its own major version, so each supported one is asked for in turn.
if(LLVM_DIR)
  find_package(LLVM CONFIG QUIET)
endif()
foreach(major 22 21 20 19 18)
  if(NOT LLVM_FOUND)
    find_package(LLVM ${major}.1 CONFIG QUIET PATHS /usr/lib/llvm-${major} /usr/lib64/llvm${major})
  endif()
endforeach()
if(NOT LLVM_FOUND OR LLVM_VERSION_MAJOR LESS 18)
  message(FATAL_ERROR "Mir14 needs LLVM 18 or newer. Install llvm-19-dev, as cmake/bootstrap.sh "
                      "does, or set LLVM_DIR to the folder that holds LLVMConfig.cmake.")
endif()
message(STATUS "Mir14 uses LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_DIR}")

if(LLVM_LINK_LLVM_DYLIB)
  set(llvm_libraries LLVM)
else()
  llvm_map_components_to_libnames(llvm_libraries irreader orcjit passes ${LLVM_TARGETS_TO_BUILD})
endif()

mir14_add_stage(llvm
  SOURCES
    backend.c
    debug.c
    debug_types.c
    function.c
    inlining.c
    jit.c
    joins.c
    machine.c
    passes.c
    symbols.c
  USES mir14_lir mir14_json ${llvm_libraries}
)
target_include_directories(mir14_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
