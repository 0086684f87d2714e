# The shipped plugins that this build has. They are for the host, so these are not in programs/.
set(bin "$<TARGET_FILE_DIR:mirvm>")

# add_plugin_tests(PLUGIN FOLDER PROGRAM... [UNDER command...])
function(add_plugin_tests plugin folder)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" "" "UNDER")
  if(NOT TARGET Mir14::${plugin})
    return()
  endif()
  foreach(program IN LISTS tests_UNPARSED_ARGUMENTS)
    foreach(engine vm O2)
      add_test(NAME shipped/${plugin}/${program}:${engine}
        COMMAND ${tests_UNDER} $<TARGET_FILE:run_program> "${bin}" ${engine}
          "${folder}/${plugin}/${program}.hako")
    endforeach()
  endforeach()
endfunction()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_plugin_tests(files "${here}" contents directories full_disk)
add_plugin_tests(json "${here}" exact refusals)
add_plugin_tests(regex "${here}" finding replacing)
add_plugin_tests(sqlite "${here}" lifetimes values)
add_plugin_tests(tcp "${here}" loopback)

if(TARGET Mir14::http AND TARGET Mir14::tcp)
  add_test(NAME shipped/http
    COMMAND sh "${here}/http/run.sh" "${bin}" "${CMAKE_CURRENT_BINARY_DIR}/http")
endif()

find_program(MIR14_XVFB_RUN xvfb-run)
find_program(MIR14_XDOTOOL xdotool)
if(TARGET Mir14::window AND MIR14_XVFB_RUN AND MIR14_XDOTOOL)
  # SDL would also talk to the desktop's D-Bus.
  set(on_own_display env SDL_VIDEODRIVER=x11 DBUS_SESSION_BUS_ADDRESS=disabled:
    DBUS_SYSTEM_BUS_ADDRESS=disabled: "${MIR14_XVFB_RUN}" --auto-servernum
    "--server-args=-screen 0 640x480x24 -noreset")
  add_plugin_tests(window "${here}" drawing UNDER ${on_own_display})
  add_test(NAME shipped/window/input
    COMMAND ${on_own_display} sh "${here}/window/input.sh" "${bin}")
  # Two xvfb-run commands that start together may pick the same display.
  set_tests_properties(shipped/window/drawing:vm shipped/window/drawing:O2 shipped/window/input
    PROPERTIES RESOURCE_LOCK xvfb)
elseif(TARGET Mir14::window)
  message(STATUS "No tests of the window plugin: they need xvfb and xdotool")
endif()

# A test program sees only its neighbours, so these are copied to where their library is built.
if(TARGET Mir14::hakorune)
  add_library(hakorune_probe MODULE hakorune/plugin.c)
  mir14_own_code(hakorune_probe)
  set_target_properties(hakorune_probe PROPERTIES OUTPUT_NAME probe
    LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/hakorune/built>")
  foreach(file calls.hako deviations.hako manifests.hako hakorune.toml)
    configure_file(hakorune/${file} hakorune/${file} COPYONLY)
  endforeach()
  configure_file(hakorune/nyash_box.toml hakorune/built/nyash_box.toml COPYONLY)
  add_plugin_tests(hakorune "${CMAKE_CURRENT_BINARY_DIR}" calls deviations manifests)
endif()
