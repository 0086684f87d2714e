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

find_package(Threads REQUIRED)

add_library(mir14_llvm_module MODULE
  backend.c
  call_table.c
  debug.c
  debug_types.c
  discriminator.cpp
  function.c
  inlining.c
  jit.c
  joins.c
  machine.c
  memory.cpp
  merge.c
  objects.c
  parts.c
  passes.c
  symbols.c
)
mir14_own_code(mir14_llvm_module)
target_compile_features(mir14_llvm_module PRIVATE cxx_std_17)
target_include_directories(mir14_llvm_module SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(mir14_llvm_module PRIVATE mir14_lir mir14_json Threads::Threads ${llvm_libraries})
set_target_properties(mir14_llvm_module PROPERTIES
  PREFIX ""
  OUTPUT_NAME mir14-llvm
  LIBRARY_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/lib/mir14"
  CXX_VISIBILITY_PRESET hidden
)
# The module has its own copy of the stages that it uses.
set_target_properties(mir14_llvm_module mir14_lir mir14_support PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden
)

mir14_add_stage(llvm SOURCES open.c USES mir14_lir)
add_dependencies(mir14_llvm mir14_llvm_module)
# What depends on mirc is made again when the module changes.
set_property(TARGET mir14_llvm PROPERTY INTERFACE_LINK_DEPENDS $<TARGET_FILE:mir14_llvm_module>)
