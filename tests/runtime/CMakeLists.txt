# What programs cannot reach or see: each storage, the heap's size, and the ways a process ends.
find_package(Threads REQUIRED)

add_library(runtime_fixture STATIC fixture.c)
mir14_own_code(runtime_fixture)
target_link_libraries(runtime_fixture PUBLIC mir14_runtime Threads::Threads)

foreach(topic IN ITEMS containers endings graphs heap lifetime text)
  add_executable(runtime_${topic} ${topic}.c)
  mir14_own_code(runtime_${topic})
  target_link_libraries(runtime_${topic} PRIVATE runtime_fixture)
  add_test(NAME runtime/${topic} COMMAND runtime_${topic})
endforeach()
