# Fails if a folder of the runtime includes a header of a later one, or uses a symbol that a later
# one defines. The prototypes in contract/ cover every folder, so includes alone would not show it.
#
#   cmake -DRUNTIME=<sources> -DLAYERS=<folders> -DOBJECTS=<object files> -DNM=<nm> -P layers.cmake
cmake_minimum_required(VERSION 3.20)

function(find_layer path result)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  list(FIND LAYERS "${folder}" layer)
  if(layer EQUAL -1)
    message(FATAL_ERROR "${path} is in none of the runtime's layers")
  endif()
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

function(list_symbols object flag result)
  execute_process(COMMAND "${NM}" --extern-only ${flag} "${object}"
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "mir14_[a-z0-9_]+" symbols "${symbols}")
  set(${result} "${symbols}" PARENT_SCOPE)
endfunction()

file(GLOB sources "${RUNTIME}/*/*.[ch]")
foreach(source IN LISTS sources)
  find_layer("${source}" layer)
  file(STRINGS "${source}" includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE ".*\"(.*)\".*" "\\1")
  foreach(header IN LISTS includes)
    find_layer("${header}" header_layer)
    if(header_layer GREATER layer)
      message(SEND_ERROR "${source} includes ${header}, of a later layer")
    endif()
  endforeach()
endforeach()

foreach(object IN LISTS OBJECTS)
  find_layer("${object}" layer)
  list_symbols("${object}" --defined-only symbols)
  foreach(symbol IN LISTS symbols)
    set(layer_of_${symbol} ${layer})
  endforeach()
endforeach()

foreach(object IN LISTS OBJECTS)
  find_layer("${object}" layer)
  list_symbols("${object}" --undefined-only symbols)
  foreach(symbol IN LISTS symbols)
    if(layer_of_${symbol} GREATER layer)
      message(SEND_ERROR "${object} uses ${symbol}, of a later layer")
    endif()
  endforeach()
endforeach()
