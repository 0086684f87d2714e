# The shipped plugins that this build has. They are for the host, so these are not in programs/.
set(bin "$<TARGET_FILE_DIR:mirvm>")

# add_plugin_tests(PLUGIN FOLDER PROGRAM... [ENGINES engine...] [UNDER command...])
function(add_plugin_tests plugin folder)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" "" "ENGINES;UNDER")
  if(NOT TARGET Mir14::${plugin})
    return()
  endif()
  if(NOT tests_ENGINES)
    set(tests_ENGINES vm O2)
  endif()
  foreach(program IN LISTS tests_UNPARSED_ARGUMENTS)
    foreach(engine IN LISTS tests_ENGINES)
      add_test(NAME shipped/${plugin}/${program}:${engine}
        COMMAND ${tests_UNDER} $<TARGET_FILE:run_program> "${bin}" ${engine}
          "${folder}/${plugin}/${program}.hako")
    endforeach()
  endforeach()
endfunction()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_plugin_tests(csv "${here}" reading refusals writing)
add_plugin_tests(files "${here}" contents directories full_disk locks replacing)
add_plugin_tests(json "${here}" boxes exact refusals)
add_plugin_tests(process "${here}" running ENGINES vm)
add_plugin_tests(regex "${here}" finding long positions replacing unicode)
add_plugin_tests(sqlite "${here}" blobs codes lifetimes schema values)
add_plugin_tests(tcp "${here}" loopback)
add_plugin_tests(unicode "${here}" text)

# Those that run on the VM alone are about the plugins' C, which is the same on every engine.
if(TARGET Mir14::task AND TARGET Mir14::tcp AND TARGET Mir14::process AND TARGET Mir14::csv)
  add_plugin_tests(task "${here}" channels failures signals workers)
  add_plugin_tests(task "${here}" turns ENGINES vm O0 O2)
  add_plugin_tests(task "${here}" processes ENGINES vm)
  # AddressSanitizer's own mappings for so many stacks would meet the system's limit first.
  if(NOT MIR14_SANITIZE)
    add_plugin_tests(task "${here}" limit ENGINES vm)
  endif()
  add_plugin_tests(tcp "${here}" tasks ENGINES vm)
  add_plugin_tests(udp "${here}" datagrams ENGINES vm)
  add_plugin_tests(http "${here}" tasks UNDER env no_proxy=127.0.0.1)
  add_mir_plugin(test_gate INTERFACE task/lib/gate.mir SOURCES task/gate.c)
  mir14_own_code(test_gate)
  add_plugin_tests(task "${here}" pool
    UNDER env UV_THREADPOOL_SIZE=4 "MIR14_PLUGIN_PATH=$<TARGET_FILE_DIR:test_gate>")
  add_script_test(shipped/task/commands task/commands.sh "${bin}"
    $<IF:$<BOOL:${MIR14_SANITIZE}>,ON,OFF>)
endif()

foreach(plugin IN ITEMS files hakorune http json regex sqlite tcp window)
  if(TARGET Mir14::${plugin})
    list(APPEND built ${plugin})
  endif()
endforeach()
add_script_test(shipped/released released/load.sh "${bin}" ${built})

if(TARGET Mir14::tcp)
  add_script_test(shipped/tcp/closing tcp/closing.sh "${bin}")
endif()
if(TARGET Mir14::http AND TARGET Mir14::tcp AND TARGET Mir14::files)
  add_script_test(shipped/http/plain http/plain.sh "${bin}")
  add_script_test(shipped/http/tls http/tls.sh "${bin}")
endif()
if(TARGET Mir14::server AND TARGET Mir14::json AND TARGET Mir14::task AND TARGET Mir14::tcp)
  add_plugin_tests(server "${here}" errors streams)
  add_plugin_tests(server "${here}" limits routes stopping ENGINES vm O0)
  add_script_test(shipped/server/descriptors server/descriptors.sh "${bin}")
  add_script_test(shipped/server/manual server/manual.sh "${bin}")
endif()

set(hosted files http json regex sqlite tcp)
set(missing ${hosted})
list(REMOVE_ITEM missing ${built} "")
if(NOT missing)
  list(TRANSFORM hosted PREPEND Mir14::)
  find_package(Threads REQUIRED)
  add_mir_library(shipped_guest STATIC host/guest.hako NAME guest PLUGINS ${hosted})
  add_executable(shipped_host host/host.c)
  mir14_own_code(shipped_guest)
  mir14_own_code(shipped_host)
  target_link_libraries(shipped_host PRIVATE shipped_guest Threads::Threads)
  add_script_test(shipped/host host/run.sh $<TARGET_FILE:shipped_host>)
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
