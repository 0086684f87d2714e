find_package(Threads REQUIRED)

# A static and a shared library, each with its own kind of plugin, meet in one process.
add_mir_plugin(test_relay STATIC INTERFACE relay.mir SOURCES relay.c)
add_mir_plugin(test_greeter INTERFACE greeter.mir SOURCES greeter.c)
add_mir_library(test_first STATIC first.hako nested.mir nested.c NAME first PLUGINS test_relay)
add_mir_library(test_second SHARED second.mir NAME second PLUGINS test_greeter)
add_mir_library(test_guest STATIC guest.hako NAME guest PLUGINS test_relay)

add_executable(embedding_host host.c)
add_executable(embedding_threads threads.cpp)
add_executable(embedding_settings settings.c)
foreach(target test_first test_relay test_greeter embedding_host embedding_threads
               embedding_settings)
  mir14_own_code(${target})
endforeach()
target_link_libraries(embedding_host PRIVATE test_first test_second)
target_link_libraries(embedding_threads PRIVATE test_first test_second Threads::Threads)
target_link_libraries(embedding_settings PRIVATE test_guest Threads::Threads m)

add_test(NAME embedding/host COMMAND embedding_host)
add_test(NAME embedding/threads COMMAND embedding_threads)
add_test(NAME embedding/settings COMMAND embedding_settings)
add_script_test(embedding/commands commands.sh "${MIR14_BUILD_PREFIX}/bin"
  "${Mir14_SOURCE_DIR}/apps/rules" "$<$<BOOL:${MIR14_SANITIZE}>:-fsanitize=address,undefined>")

# The sanitizers need more address space than this one leaves.
if(NOT MIR14_SANITIZE)
  add_test(NAME embedding/memory COMMAND embedding_host memory)
endif()
