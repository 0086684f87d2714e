# Runs one test of add_mir_test(), which sets the variables.
cmake_minimum_required(VERSION 3.22)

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

# Sets `result` to the sanitizer that the files were linked with, such as asan, or to "".
function(sanitizer_of files result)
  execute_process(COMMAND "${readelf}" --wide --dynamic --dyn-syms ${files}
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  foreach(name asan tsan msan lsan ubsan "")
    set(${result} "${name}" PARENT_SCOPE)
    if(listing MATCHES " __${name}_(init|handle)|\\[lib(clang_rt\\.)?${name}[-._]")
      return()
    endif()
  endforeach()
endfunction()

# A sanitizer's library must be there from the start, and the VM opens the project's code later.
function(preload_sanitizer)
  list(GET vm_command 0 vm)
  sanitizer_of("${vm}" own)
  sanitizer_of("${linked_files}" name)
  if(own OR NOT name)
    return()
  endif()
  set(files lib${name}.so)
  if(compiler_id MATCHES "Clang")
    string(REPLACE ubsan ubsan_standalone name ${name})
    set(files libclang_rt.${name}.so libclang_rt.${name}-${processor}.so)
  endif()
  foreach(file IN LISTS files)
    execute_process(COMMAND "${compiler}" -print-file-name=${file}
      OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${library}")
      # AddressSanitizer must also meet the C++ library at start-up if a plugin is to throw.
      set(ENV{LD_PRELOAD} "${library} libstdc++.so.6 $ENV{LD_PRELOAD}")
      return()
    endif()
  endforeach()
  message(NOTICE "Only the binary was run: the VM would need ${file}, which ${compiler} lacks")
  set(vm_command "" PARENT_SCOPE)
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
