# What the public functions share. A MIR target has no usage requirements of its own kind: sources,
# include directories and link directories carry them, so CMake propagates them as it does for C.
# A user's name is never tested with a bare if(), to which `ignore` and `off` are false.

# Fails on a keyword without a value, and on one that is unknown. Call it with "${ARGV}", after
# cmake_parse_arguments(PARSE_ARGV ... arg ...), which passes over an empty value.
function(_mir14_check_arguments command arguments)
  if(arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 keyword)
    message(FATAL_ERROR "${command}: ${keyword} needs a value")
  endif()
  set(with_value "BACKEND|COMPONENT|DESTINATION|EXIT|EXPECTED|INPUT|INTERFACE|NAME|PLUGINS|TARGET")
  if("${arguments};" MATCHES "(^|;)(${with_value});;")
    message(FATAL_ERROR "${command}: ${CMAKE_MATCH_2} needs a value")
  endif()
  foreach(argument IN LISTS arg_UNPARSED_ARGUMENTS arg_SOURCES arg_OPTIONS)
    if(argument MATCHES "^[A-Z_]+$")
      message(FATAL_ERROR "${command}: unknown keyword ${argument}")
    endif()
  endforeach()
endfunction()

# The folder of a target's generated files, one for each configuration.
function(_mir14_work_folder target result)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.mir14")
  if(is_multi_config)
    string(APPEND folder "/$<CONFIG>")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# An expression for `flag` and a folder, for each folder in a property of the target.
function(_mir14_folder_flags target property flag result)
  set(folders "$<TARGET_PROPERTY:${target},${property}>")
  set(${result} "$<$<BOOL:${folders}>:${flag}$<JOIN:${folders},$<SEMICOLON>${flag}>>" PARENT_SCOPE)
endfunction()

# An expression for a target's MIR sources, with those of the libraries that it links.
function(_mir14_sources_of target result)
  set(pattern "\\.(mir|json|hako|nyash)$")
  set(all "$<TARGET_PROPERTY:${target},SOURCES>")
  set(${result} "$<REMOVE_DUPLICATES:$<FILTER:${all},INCLUDE,${pattern}>>" PARENT_SCOPE)
endfunction()

# Finds relative sources as add_executable() does: in the source folder, unless they are generated.
function(_mir14_absolute sources source_folder binary_folder result)
  set(paths "")
  foreach(source IN LISTS sources)
    if(source MATCHES "^\\$<")
      string(REGEX REPLACE "([:,])([^/$<>:,][^$<>:,]*\\.(mir|json|hako|nyash))"
        "\\1${source_folder}/\\2" source "${source}")
    elseif(NOT IS_ABSOLUTE "${source}")
      set(base "${source_folder}")
      # Asking about a file in the binary folder would bind the relative name's properties to it.
      if(NOT EXISTS "${source_folder}/${source}")
        get_source_file_property(is_generated "${binary_folder}/${source}"
          DIRECTORY "${binary_folder}" GENERATED)
        if(is_generated OR EXISTS "${binary_folder}/${source}")
          set(base "${binary_folder}")
        endif()
      endif()
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}" NORMALIZE)
    endif()
    list(APPEND paths "${source}")
  endforeach()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Runs mirc at build time, and again when it or anything that it read has changed.
function(_mir14_run_mirc target output sources comment)
  if(CMAKE_CROSS_CONFIGS AND CMAKE_VERSION VERSION_LESS 3.26)
    message(FATAL_ERROR "With CMAKE_CROSS_CONFIGS, CMake ${CMAKE_VERSION} crashes on a target such "
                        "as ${target}. Unset it, and build one configuration at a time.")
  endif()
  _mir14_folder_flags(${target} INCLUDE_DIRECTORIES -I include_flags)
  _mir14_work_folder(${target} folder)
  get_property(pool TARGET ${target} PROPERTY JOB_POOL_COMPILE)
  list(TRANSFORM pool PREPEND "JOB_POOL;")
  add_custom_command(OUTPUT "${output}" ${pool}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND Mir14::mirc ${ARGN} "${include_flags}" -MF "${output}.d" -o "${output}" "${sources}"
    DEPENDS Mir14::mirc "${sources}"
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "${comment}"
    COMMAND_EXPAND_LISTS VERBATIM)
  _mir14_shield_file("${output}")
  target_sources(${target} PRIVATE "${output}")
endfunction()

# Calls `function(target)` once `directory` has said all that it will about the target.
function(_mir14_defer directory function target)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${directory}]] CALL ${function} [[${target}]])")
endfunction()

# The target itself, if `name` is an alias.
function(_mir14_real_target name result)
  get_property(real TARGET ${name} PROPERTY ALIASED_TARGET)
  if(TARGET "${real}")
    set(name ${real})
  endif()
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# The target and all the targets that it links, as far as they are known while configuring.
function(_mir14_linked_targets target result)
  set(found "")
  set(waiting ${target})
  while(NOT "${waiting}" STREQUAL "")
    list(POP_FRONT waiting next)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" next "${next}")
    if(TARGET "${next}" AND NOT next IN_LIST found)
      list(APPEND found "${next}")
      get_property(private TARGET "${next}" PROPERTY LINK_LIBRARIES)
      get_property(public TARGET "${next}" PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND waiting ${private} ${public})
    endif()
  endwhile()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()
