# For the scripts that run tests. _mir14_engine_settings() has set the variables.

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
