# What programs cannot reach or see: each storage, the heap's size, and the ways a process ends.
find_package(Threads REQUIRED)

add_library(runtime_fixture STATIC fixture.c)
mir14_own_code(runtime_fixture)
target_link_libraries(runtime_fixture PUBLIC mir14_runtime Threads::Threads)

foreach(topic IN ITEMS containers endings graphs heap lifetime slices text)
  add_executable(runtime_${topic} ${topic}.c)
  mir14_own_code(runtime_${topic})
  target_link_libraries(runtime_${topic} PRIVATE runtime_fixture)
  add_test(NAME runtime/${topic} COMMAND runtime_${topic})
endforeach()

# The switch that this machine uses, and the one for machines that have no assembly.
foreach(switch IN ITEMS native portable)
  add_executable(runtime_${switch}_switch
    switch.c ../../runtime/system/context.c ../../runtime/system/stack.c)
  mir14_own_code(runtime_${switch}_switch)
  target_link_libraries(runtime_${switch}_switch PRIVATE runtime_fixture)
  add_test(NAME runtime/${switch}_switch COMMAND runtime_${switch}_switch)
endforeach()
target_compile_definitions(runtime_portable_switch PRIVATE MIR14_PORTABLE_SWITCH)

function(add_layers_test name)
  add_test(NAME runtime/${name} COMMAND "${CMAKE_COMMAND}"
    "-DRUNTIME=${Mir14_SOURCE_DIR}/runtime" "-DLAYERS=${ARGN}" "-DNM=${CMAKE_NM}"
    "-DOBJECTS=$<TARGET_OBJECTS:mir14_runtime>" -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
endfunction()

# Each folder of the runtime may use those before it.
set(upper_layers methods externs plugins system fibers workers)
add_layers_test(layers contract memory io values ${upper_layers})
add_layers_test(layers_out_of_order contract values memory io ${upper_layers})
set_tests_properties(runtime/layers_out_of_order PROPERTIES
  PASS_REGULAR_EXPRESSION "includes.*runtime/memory/.*uses[ \n]+mir14_allocate")
mir14_define_runtime_version(fixture.c)
