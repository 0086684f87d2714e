# The version of the runtime, which compiled code carries and must match. It is a hash of
# runtime/contract without its comments and spacing, so no change there can go without a new one.
# Not installed.

function(mir14_hash_contract folder result)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(contract "")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(APPEND contract "${text}")
  endforeach()
  string(REGEX REPLACE "//[^\n]*|[ \t\r\n]+" "" contract "${contract}")
  string(SHA256 hash "${contract}")
  string(SUBSTRING ${hash} 0 7 hash)
  # The first release has the version 1, which no hash may give.
  math(EXPR version "0x${hash} + 2")
  set(${result} ${version} PARENT_SCOPE)
endfunction()

mir14_hash_contract("${Mir14_SOURCE_DIR}/runtime/contract" MIR14_RUNTIME_VERSION)

# Only these sources get the macro, so that a new version does not rebuild everything.
function(mir14_define_runtime_version)
  set_property(SOURCE ${ARGN} APPEND PROPERTY
    COMPILE_DEFINITIONS MIR14_RUNTIME_VERSION=${MIR14_RUNTIME_VERSION})
endfunction()
