# Runs one test of add_mir_test(), which sets the variables.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Engines.cmake")

if(NOT input)
  set(input /dev/null)
endif()
foreach(file IN ITEMS "${input}" "${expected}")
  if(file AND NOT EXISTS "${file}")
    message(FATAL_ERROR "${file} does not exist")
  endif()
endforeach()

function(run engine)
  set(base "${folder}/${engine}")
  file(REMOVE_RECURSE "${base}")
  file(MAKE_DIRECTORY "${base}")
  cmake_language(EVAL CODE "
    execute_process(COMMAND \${${engine}_command} ${arguments}
      WORKING_DIRECTORY \"\${base}\" INPUT_FILE \"\${input}\" OUTPUT_FILE \"\${base}.output\"
      ERROR_VARIABLE errors RESULT_VARIABLE status)")
  # The optimiser may turn a recursion into a loop, whose call stack is shorter.
  string(REGEX REPLACE "\n  (in [^\n]+ at [^\n]+|and [0-9]+ more)" "" messages "${errors}")
  file(WRITE "${base}.errors" "${messages}")
  if(NOT status STREQUAL expected_status)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "The ${engine} ended with ${status}, not ${expected_status}")
  endif()
endfunction()

function(compare left right problem)
  execute_process(COMMAND diff --text --unified ${ARGN} "${left}" "${right}"
    OUTPUT_VARIABLE difference RESULT_VARIABLE status)
  if(NOT status STREQUAL "0")
    string(SUBSTRING "${difference}" 0 4000 difference)
    message(NOTICE "${difference}")
    message(FATAL_ERROR "${problem}")
  endif()
endfunction()

run(binary)
if(vm_command)
  preload_sanitizer()
endif()
if(vm_command)
  run(vm)
  compare("${folder}/vm.output" "${folder}/binary.output" "The VM and the binary differ in output")
  compare("${folder}/vm.errors" "${folder}/binary.errors"
    "The VM and the binary differ on standard error")
endif()
if(expected)
  compare("${expected}" "${folder}/binary.output" "The output is not as expected"
    --strip-trailing-cr)
endif()
