# Runs the function `test` on both engines, for mir_discover_tests(), which sets the variables.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Engines.cmake")

# Sets <engine>_printed and <engine>_status.
function(run engine)
  string(MD5 hash "${test}")
  set(working_folder "${folder}/${hash}/${engine}")
  file(REMOVE_RECURSE "${working_folder}")
  file(MAKE_DIRECTORY "${working_folder}")
  execute_process(COMMAND ${${engine}_command} "${test}"
    WORKING_DIRECTORY "${working_folder}" INPUT_FILE /dev/null
    OUTPUT_VARIABLE printed ERROR_VARIABLE printed RESULT_VARIABLE status)
  set(${engine}_printed "${printed}" PARENT_SCOPE)
  set(${engine}_status "${status}" PARENT_SCOPE)
endfunction()

run(binary)
set(vm_status 0)
if(vm_command)
  preload_sanitizer()
endif()
if(vm_command)
  run(vm)
endif()

if(binary_status STREQUAL "0" AND vm_status STREQUAL "0")
  message(NOTICE "${binary_printed}")
  return()
endif()
if(vm_command AND vm_printed STREQUAL binary_printed)
  message(NOTICE "Compiled and on the VM:\n${binary_printed}")
elseif(vm_command)
  message(NOTICE "Compiled:\n${binary_printed}\nOn the VM:\n${vm_printed}")
else()
  message(NOTICE "${binary_printed}")
  message(FATAL_ERROR "The binary ended with ${binary_status}")
endif()
message(FATAL_ERROR "The binary ended with ${binary_status}, and the VM with ${vm_status}")
